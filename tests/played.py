"""An example campaign with something of everything in it, and a way to play it on."""

from PIL import Image

from campaigns import models
from campaigns.core.commit import play
from campaigns.core.commit.gear_updates import carried
from campaigns.core.commit.play import annotate
from campaigns.core.commit.transactions import Submission
from campaigns.core.scene import Scene
from campaigns.home.starting import load_example
from campaigns.homebrew.catalogue import services as catalogue
from campaigns.maps import pictures
from campaigns.requests import services
from campaigns.requests.stored import CastRequest, RouteRequest, StatsRequest, WearRequest
from campaigns.story.chapters import add_chapter_or_note
from rules.actions.gear import GiveGear, PickUp
from rules.actions.health import TakeIn
from rules.actions.maps import Detonate
from rules.actions.places import Arrive, Partake, SavePlaces
from rules.actions.roster import AddCharacter, AddCrowd, EditStats, ImportCharacters
from rules.actions.spells import Cast
from rules.actions.time import Group, Spend, TurnBack, Wait
from rules.actions.walls import SetDoor
from rules.dice.cup import Roll
from rules.engine.character import StatBlock
from rules.engine.state import CampaignState, World
from rules.space.hazards import SIZES, crater_at, plume_from
from rules.space.maps import March, Spot
from rules.space.places import Place, Provision
from tests.dose_rules import STYLED
from tests.table import Table
from tests.wasteland.previews import Shown


def scene_of(campaign):
    return Scene(models.Campaign.objects.get(pk=campaign.pk))


def played_example(gm, ruleset):
    """With a walk, a survey, a running spell, homebrew gear, a crowd, a hurried entry and
    requests. Ground Zero ends on an undone entry, and the others on an owed roll."""
    campaign = load_example(gm, ruleset)
    game_map, mechanic = campaign.map_set.get(), campaign.ruleset.mechanic
    Image.new("RGB", (16, round(16 * game_map.aspect)), "tan").save(
        pictures.path_of(game_map.picture)
    )

    def do(action):
        return play.perform(Submission(campaign.pk, gm, roller=lambda *roll: roll[2]), action)

    cloak = models.Gear(name="Lead cloak", mechanic=mechanic, save_bonus=1, source="Homebrew")
    catalogue.save_gear(cloak, gm)
    ward = models.Spell(name="Ward", mechanic=mechanic, duration="8 hours", source="Homebrew")
    catalogue.save_spell(ward, gm)
    first, second, third, *_ = scene_of(campaign).world.party
    campaign.character_set.get(pk=second.id).spells.add(ward)
    do(GiveGear((first.id,), cloak.pk, carried(cloak)))
    x, y = first.spot.at
    do(Spend((Group((first.id,), march=March(game_map.pk, ((x, y), (x + 10, y)), 30)),)))
    do(Cast(models.random_id(), ward.rules, second.id, 1))
    do(AddCrowd((models.random_id(), models.random_id()), StatBlock("Drover")))
    play.perform(Submission(campaign.pk, gm), Wait(1), hurried=True)
    scout = March(game_map.pk, ((x, y), (game_map.width / 2, game_map.height / 2)), 30, heeds=True)
    do(Spend((Group((second.id,), march=scout),)))
    do(TurnBack())
    for request in (
        WearRequest(cloak.pk, cloak.name, worn=False),
        RouteRequest(game_map.pk, ((x + 10, y), (x, y)), alone=True),
    ):
        services.make(Submission(campaign.pk), first.id, request)
    services.make(Submission(campaign.pk), second.id, CastRequest(ward.pk, ward.name, "On me"))
    if mechanic == "disease":
        entry = do(AddCharacter(models.random_id(), StatBlock("Stray")))
        play.undo(Submission(campaign.pk, gm), entry.pk)
    else:
        rolled = models.Campaign.objects.filter(pk=campaign.pk)
        rolled.update(dice="gm", type_all=mechanic == "dose")
        do(Spend((Group((third.id,), 600, scene_of(campaign).rules.levels[2].key),)))
    return scene_of(campaign).campaign


def played_indoors(gm):
    """With walls, doors, a plume on its way, an artifact in hand, something swallowed, a monster,
    and a walk that is still sheltering."""
    campaign = load_example(gm, "reactor")
    game_map, world = campaign.map_set.get(name="Kestrel Deep"), scene_of(campaign).world
    for row in campaign.map_set.all():
        Image.new("RGB", (15, 10), "tan").save(pictures.path_of(row.picture))
    (first, second, third), rules = world.party, scene_of(campaign).rules
    (idol,) = (zone for zone in world.zones.values() if zone.artifact)
    place = Spot(game_map.pk, (140, 10))
    crater = crater_at(models.random_id(), "Crater", "heavily-irradiated", place, 20)
    plume = plume_from(crater, models.random_id(), rules, SIZES["bomb"], 270, world.campaign.clock)
    water = Provision("water", "lightly-radioactive", 600)
    tap = Place(models.random_id(), "Tap", game_map.pk, second.spot.at, 1, provisions=(water,))
    later = March(game_map.pk, (third.spot.at, (10, 50)), 30, wait=600)
    for action in (
        SetDoor(game_map.pk, "Laboratory door", "open"),
        PickUp(idol.id, idol.name, first.id),
        SavePlaces((tap,)),
        Arrive(tap.id, tap.name),
        Partake((second.id,), tap.id, tap.name, "water"),
        TakeIn((second.id,), "coolant", "ingested", "lightly-radioactive", 600),
        Detonate((crater, plume), name="Dirty bomb"),
        Spend((Group((third.id,), march=later),), hold=True),
        Wait(5),
    ):
        play.perform(Submission(campaign.pk, gm, roller=lambda *roll: roll[2]), action)
    return scene_of(campaign).campaign


def played_story(gm):
    """Hidden, with an import, a chapter, notes, a walk through a zone that is revealed and one that
    is not, a developed badge, a player's numbers, and a post to Discord."""
    campaign = load_example(gm, "ground-zero")
    game_map, world = campaign.map_set.get(), scene_of(campaign).world
    Image.new("RGB", (16, 11), "tan").save(pictures.path_of(game_map.picture))
    first, second, *_ = world.party
    (town,) = (zone for zone in world.zones.values() if zone.name == "Old Calder")
    march = March(game_map.pk, (first.spot.at, town.outline.point_on_surface().coords[0]), 30)
    steps = (
        AddCharacter(models.random_id(), StatBlock("Ilse")),
        AddCrowd((models.random_id(), models.random_id()), StatBlock("Drover")),
        EditStats(second.id, second.stats.with_values({"level": 4})),
    )

    def anew():
        return Submission(campaign.pk, gm, roller=lambda *roll: roll[2])

    add_chapter_or_note(anew(), "chapter", "Into town")
    play.perform(anew(), ImportCharacters(("Ilse", "Drover × 2", second.name), steps))
    play.perform(anew(), Spend((Group((first.id,), march=march),)), hurried=True)
    add_chapter_or_note(anew(), "public", "A bell rings.")
    add_chapter_or_note(anew(), "private", "Nobody rang it.")
    annotate(anew(), first.id, developed=scene_of(campaign).campaign.cursor)
    services.make(anew(), second.id, StatsRequest({"save": 5, "advantage": False}))
    models.Campaign.objects.filter(pk=campaign.pk).update(name="Calder Bells", hidden=True)
    campaign.discord_posts.create(title="Recap", parts=[{"text": "Hello", "status": "sent"}])
    return scene_of(campaign).campaign


def played_wild_die(gm):
    """With a generated map, and a roll call that holds each kind of answer and still owes one."""
    table = Table(gm, STYLED["wild"], "Savage wastes")
    for name in ("Rook", "Wren"):
        table.add(name, save=8)
    Shown(table, "tinder", "valley", "rough").keep()
    for row in table.campaign.map_set.all():
        Image.new("RGB", (15, 10), "tan").save(pictures.path_of(row.picture))
    table.configure(dice="gm")
    entry = table.do(Spend((Group(table.who(), 30, "low"),)))
    tapped, typed, totalled, rolled, *_ = (ask.id for ask in table.scene.owed)
    boxes = {f"die-{key}": "" for key in (tapped, totalled, rolled)}
    boxes |= {f"die-{typed}": 3, f"total-{totalled}": 9}
    table.post("answer", entry=entry.pk, passed=tapped, roll=rolled, **boxes)
    return table.campaign


def answer_all(campaign):
    while (scene := scene_of(campaign)).owed:
        answers = {ask.id: play.Answer(Roll(by_app=True)) for ask in scene.owed}
        play.answer(Submission(campaign.pk), scene.last_entry.pk, answers)


def undo_and_redo_all(campaign):
    start = scene_of(campaign)
    world, cursor = start.world, start.campaign.cursor
    while entry := scene_of(campaign).last_entry:
        play.undo(Submission(campaign.pk), entry.pk)
    assert scene_of(campaign).world == World(CampaignState(campaign.entries.get(number=1).started))
    for _ in range(cursor):
        play.redo(Submission(campaign.pk), scene_of(campaign).undone_entry.pk)
    assert scene_of(campaign).world == world


def play_on(campaign):
    undo_and_redo_all(campaign)
    if entry := scene_of(campaign).undone_entry:
        play.redo(Submission(campaign.pk), entry.pk)
    answer_all(campaign)
    clock = scene_of(campaign).clock
    play.perform(Submission(campaign.pk), Wait(1))
    answer_all(campaign)
    assert scene_of(campaign).clock == clock + 1
