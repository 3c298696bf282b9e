"""Seeded, well-formed submissions for every form of the dashboard."""

from campaigns.accounts.admitting import door_of
from campaigns.core.commit import play
from campaigns.core.registry import all_forms
from campaigns.requests import presenters
from rules.dice.cup import Roll

SPANS = ("1 round", "12 rounds", "10 min", "2 hours", "9 hours", "3 days", "40 days")


class Moves:
    """Each method is named for a form, and gives what the GM might send it as the game stands."""

    def __init__(self, table, dice):
        self.dice, self.scene = dice, table.scene
        self.world = self.scene.world
        self.map_id = table.map
        self.active = [c.id for c in self.world.party if c.active]
        self.last = getattr(self.scene.last_entry, "pk", "")

    def fill(self, slug):
        assert slug in all_forms()
        about = {"character": self.one(c.id for c in self.world.everyone), "on": self.tick()}
        about |= self.one([{}, {}, {"heard": ""}])
        return about | getattr(self, slug.replace("-", "_").replace("pass", "rest_for"), dict)()

    def let_in(self):
        door = door_of(self.scene.campaign)
        return {"knocks": door.all_marks if door else ""}

    turn_away = let_in

    def one(self, things):
        return self.dice.choice([*things] or [""])

    def some(self, things):
        things = list(things)
        return self.dice.sample(things, min(len(things), self.dice.randint(1, 3)))

    def tick(self):
        return self.one(["on", ""])

    def name(self):
        return f"N{self.dice.randrange(10**6)}"

    def points(self, count=1):
        spots = (
            f"{self.one(range(0, 300, 50))},{self.one(range(0, 300, 50))}" for _ in range(count)
        )
        return " ".join(spots)

    def level(self):
        return self.one(level.key for level in self.scene.rules.levels)

    def party(self, **more):
        return {"who": self.some(self.active), **more}

    def walk(self):
        pace = {"pace": self.one(["", "2"]), "hours": self.one(["", 8]), "hold": self.tick()}
        pace["heedless"] = self.tick()
        pace["goal"] = self.one(["", "", *self.world.places])
        pace["speed"] = self.one(["", "", "40 mph"])
        far = self.one(["", "", " 200000,0"])
        return self.party(path=self.points(3) + far, carried=self.some(self.active)[2:], **pace)

    def routes(self):
        more = {"from_tap": self.tick(), "revealed_only": self.tick()}
        return self.walk() | {"route": self.points(3)} | more

    def place(self):
        return self.party(at=self.points())

    drag = place

    def at_place(self):
        return {"place": self.one(self.world.places)}

    reveal_place = arrive = delete_place = at_place

    def move_pin(self):
        return self.at_place() | {"at": self.points()}

    def pin(self):
        place = self.one([{}, {}, self.move_pin()]) | {"name": self.name(), "at": self.points()}
        supplies = {"water": f"at-{self.level()}", "water_time": "", "food": "clean"}
        away = (key for key, one in self.world.places.items() if one.map != self.map_id)
        link = {"link": self.one(["", *away]), "link_time": self.one(["", *SPANS[1:6]])}
        return place | {"reach": 60, "text": "Dust.", "shelter": self.tick()} | supplies | link

    def take_link(self):
        linked = (key for key, place in self.world.places.items() if place.link)
        return self.party(place=self.one(linked))

    def share_map(self):
        return {"map": self.one(self.world.maps)}

    def npc_at(self):
        return self.add() | self.at_place()

    def monster_at(self):
        return self.monster() | self.at_place()

    def bring_on(self):
        return {"who": self.some(c.id for c in self.world.offstage)}

    dismiss_waiting = bring_on

    def send_back(self):
        met = (c.id for c in self.world.everyone if not c.is_player_character)
        return self.at_place() | {"who": self.some(met)}

    def join_party(self):
        return {"who": self.some(c.id for c in self.world.everyone if c.is_local)}

    def waiting(self):
        others = (c.id for c in self.world.with_offstage if not c.is_player_character)
        return self.at_place() | {"character": self.one(others)}

    def copy_monster(self):
        return {"character": self.one(c.id for c in self.world.with_offstage if c.foe)}

    def partake(self):
        return self.at_place() | {"provision": self.one(["water", "food"])}

    measure = partake

    def expose(self):
        return self.party(level=self.level(), time=self.one([*SPANS[:4], ""]), span="open", unit=1)

    def split(self):
        doings = ("", "rest:night", f"level:{self.level()}")
        does = {f"does-{key}": self.one(doings) for key in self.active}
        return does | {f"time-{key}": self.one(SPANS[:4]) for key in self.active}

    def hit(self):
        return self.party(damage=self.one(["3d6", "12", "40"]))

    def cast(self):
        creatures = [c.id for c in self.world.everyone if c.active]
        foes = {"foe_name": self.name(), "foe_count": 2, "foe_ac": 12, "foe_save": 1}
        return {
            "caster": self.one([*creatures, "enemy"]),
            "spell": self.one(self.spells()),
            "who": self.some(creatures)[: self.one([0, 1, 1, 3])],
            "source": self.one(
                ["", *(z.id for z in self.world.zones.values() if z.kind == "source")]
            ),
            "level": self.one(["", self.level()]),
            "wind": self.one(["", "", 90]),
            **{"at": self.points(), "slot": "", "dc": 14, "attack": 5, "ac": 12},
            **self.one([{}, foes, {"ritual": "on"}]),
        }

    def spells(self):
        return list(self.scene.campaign.spells.order_by("name").values_list("pk", flat=True))

    def rest_for(self):
        return self.party(time=self.one(SPANS), rest=self.one(["night", "", "bed", "care"]))

    def treat(self):
        removes = self.one(["half", "all", "2d6", "3"])
        return self.party(
            cure=self.tick(), points=2, levels=1, any_cause=self.tick(), removes=removes
        )

    def gear(self):
        offered = self.scene.campaign.gear.order_by("name").values_list("pk", flat=True)
        return self.party(gear=self.one(offered), doses=self.one(["", 2]))

    def zones(self):
        return self.party(zone=self.one([*self.zone_ids(), "nowhere"]))

    def zone_ids(self):
        return [zone.id for zone in sorted(self.world.zones.values(), key=lambda zone: zone.name)]

    def map(self):
        square = self.one(["50 ft", "10 m"])
        return {"name": "Field", "shared": "on", "across": 20, "down": 12, "square": square}

    def add(self):
        stats = {
            "con": self.one([3, 12, 18]),
            "save": 3,
            "level": 2,
            "speed": self.one([0, 30, 30]),
        }
        more = {"creep_threshold": 5, "ac": 12, "spell_dc": 13, "poison": "normal"}
        more |= {"limit": self.one(["", 40]), "reduction": 1, "resistance": self.one([0, 100])}
        more |= {"count": self.one(["", "", 3]), "gms_own": self.one(["", "", "on"])}
        return {"name": self.name(), "immune": self.one(["", "", "", "on"])} | stats | more

    edit = add

    def replace(self):
        dead = self.one(c.id for c in self.world.party if c.dead)
        beside = self.one(c.id for c in self.world.party if c.map)
        return self.add() | {"character": dead, "with_gear": self.tick(), "beside": beside}

    def crowd(self):
        return self.one(sorted({c.crowd for c in self.world.party if c.crowd}))

    def edit_crowd(self):
        return self.add() | {"crowd": self.crowd()}

    def scale(self):
        return {"ends": "0,0 100,0", "length": self.one(["80 ft", "50 m"])}

    def limit(self):
        return self.party(level=self.level(), of=self.one(["death", "fail", "stage-1"]), risk=5)

    def zone(self):
        circle = {"shape": self.points(), "radius": "90 ft"}
        carried = {"carrier": self.one(c.id for c in self.world.everyone), "radius": "30 ft"}
        return {
            "zone": self.one(["", self.one(self.zone_ids())]),
            "kind": self.one(["area", "area", "source", "shelter", "wall", "slow", "crater"]),
            "starts": self.one(["", "", "Day 1, 00:10"]),
            "ends": self.one(["", "", "Day 9"]),
            "creature_save": self.one(["", 2]),
            **{"fading": self.tick(), "through_walls": self.tick()},
            "revealed": self.one(["", "outline", "level"]),
            **{"name": self.name(), "level": self.level(), "on": "on", "notes": "Hot"},
            **self.one([circle, circle, carried, {"shape": self.points(3)}, {}]),
        }

    def switch(self):
        return {"zone": self.one(self.zone_ids())}

    delete_zone = switch

    def walls(self):
        mode = self.one(["wall", "wall", "door", "window", "erase"])
        return {
            "mode": mode,
            "path": self.points(2 if mode in ("door", "window") else 3),
            "name": "",
        }

    def door(self):
        names = (door.name for doors in self.world.doors.values() for door in doors)
        return {"door": self.one(names), "state": self.one(["open", "closed", "locked"])}

    def door_kind(self):
        return {"door": self.door()["door"], "kind": self.one(["door", "window"])}

    def spare_walls(self):
        return {"kind": "furniture", "take": self.tick()}

    def detonate(self):
        size = self.one(["bomb", "reactor", "city"])
        return {"at": self.points(), "wind": self.one([0, 135]), "size": size, "revealed": "level"}

    def storm(self):
        storms = [key for key in self.zone_ids() if self.world.zones[key].spread == "storm"]
        return {
            "zone": self.one(["", *storms]),
            "level": self.level(),
            "width": self.one(["20 ft", "300 ft", "2 mi"]),
            "speed": self.one(["5 ft a round", "10 mph"]),
            "wind": self.one([0, 135]),
            "when": self.one(["now", "in 1 minute", "6am"]),
            "at": self.one(["", self.points()]),
            "revealed": self.one(["", "outline", "level"]),
        }

    def take_in(self):
        way = self.one(["ingested", "inhaled", "injury"])
        return self.party(
            way=way, level=self.level(), label="Soup", time=self.one(["", *SPANS[:2]])
        )

    def monster(self):
        sources = [level.key for level in self.scene.rules.levels if level.source]
        level = self.one(sources) or self.level()
        return {
            **{
                "name": self.name(),
                "at": self.points(),
                "save": 2,
                "ac": 12,
                "immune": self.tick(),
            },
            **{"aura": self.one(["", level]), "radius": "", "count": self.one(["", 2])},
            **{"attack": "bite", "bonus": 4, "damage": "2d6", "wound": level, "time": "2 rounds"},
        }

    def edit_monster(self):
        return self.monster() | self.dismiss()

    def attack(self):
        return self.dismiss() | {"target": self.one(self.active), "has_hit": self.tick()}

    def plant(self):
        artifacts = self.scene.campaign.gear.filter(strength__gt=0).order_by("name")
        return {"gear": self.one(artifacts.values_list("pk", flat=True)), "at": self.points()}

    def one_off(self):
        holder = self.one(["", *self.active])
        return {"name": self.name(), "level": self.level(), "holder": holder, "at": self.points()}

    def reveal_loot(self):
        found = sorted((z.name, z.centre or (), z.id) for z in self.world.zones.values())
        return {"item": self.one(key for *_, key in found)}

    test_loot = reveal_loot

    def pick_up(self):
        lying = sorted(
            (z.name, z.centre or (), z.id) for z in self.world.zones.values() if z.artifact
        )
        return {"zone": self.one(key for *_, key in lying), "target": self.one(self.active)}

    def hand_over(self):
        return self.use() | {"target": self.one(self.active)}

    def presence(self):
        whose = self.one([{}, {}, {"crowd": self.crowd(), "character": ""}])
        return whose | {"presence": self.one(["present", "present", "absent", "archived"])}

    def correct(self):
        numbers = ("damage", "drain", "creep", "from_radiation", "other_exhaustion", "hp_lost")
        numbers += ("dose", "rises")
        return {name: self.one([0, 0, 2]) for name in numbers} | {
            "severity": self.one(["", *(row.key for row in self.scene.rules.severities)]),
            "dead": self.one(["", "", "", "on"]),
            "shown": self.one(["", '{"dead": "True", "damage": "2"}']),
            f"today-{self.level()}": 40,
            **{"due_in": "3 hours", "passes": 0, "incubating": self.tick()},
            **{"injuries": "Burn", "note": "By hand", "drop_pending": self.tick()},
        }

    def clock(self):
        return {"clock": self.one(["Day 1", "Day 3, 14:20"])}

    def wait(self):
        return {"rounds": self.one([1, 10, 600, 14400])}

    def answer(self):
        boxes = {}
        for ask in self.scene.owed:
            boxes |= {f"die-{ask.id}": self.one(["", 1, 20]) if ask.test else ""}
            boxes |= {f"{box}-{ask.id}": "" for box in ("second", "bonus", "edge", "total")}
            boxes[f"natural-{ask.id}"] = ""
        return {"entry": self.last, "roll": self.one(["all", "all", "rest"])} | boxes

    def retype(self):
        rolls = self.scene.last_entry.rolls if self.last else {}
        key = self.one(rolls)
        was = play.fingerprint(Roll(**rolls.get(key, {})))
        boxes = {f"die-{key}": self.one([1, 4, 20]), f"bonus-{key}": self.one(["", "1d4"])}
        return {"entry": self.last, "roll": key, "was": was} | boxes

    def undo(self):
        return {"entry": self.last}

    stop = undo

    def redo(self):
        return {"entry": getattr(self.scene.undone_entry, "pk", "")}

    def regroup(self):
        return {"entry": self.last, "group-0": self.some(c.id for c in self.world.party)}

    def use(self):
        held = [(c.id, item.key) for c in self.world.party for item in c.gear]
        holder, item = self.one(held or [("", "")])
        return {"character": holder, "item": item, "patient": self.one(self.active)}

    wear = drop_gear = box = put_down = use

    def tend(self):
        healer = self.one(["", *self.active])
        own = f"-{healer}" if healer else ""
        skill = {f"bonus{own}": 5, f"ranks{own}": 3}
        return {"patient": self.one(self.active), "healer": healer, **skill}

    def mutation(self):
        pick = {"pick": self.one(row.name for row in self.scene.rules.mutations)}
        return self.one([{}, pick, {"choice": "waive"}, {"choice": "roll-crowd"}])

    def own_mutation(self):
        return {"name": self.name(), "look": self.name(), "flaw": self.tick()}

    def known(self):
        return {"known": self.some(self.spells())}

    def end_spell(self):
        return {"spell": self.one(spell.id for spell in self.world.campaign.spells)}

    def took(self):
        casters = (spell.caster or "" for spell in self.world.campaign.spells)
        return {"character": self.one(casters), "amount": 30}

    def dismiss(self):
        return {"character": self.one(c.id for c in self.world.everyone if c.foe)}

    def accept(self):
        waiting = presenters.for_gm(self.scene)
        asked = self.one(waiting)
        return {"character": asked.character.id, "request": asked.mark} if asked else {}

    decline = accept

    def notes(self):
        return {"notes": "Glows"}
