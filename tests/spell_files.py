"""Spells as people write them."""

GRIMOIRE = """\
<style>.phb { color: red; }</style>
# The Slag Grimoire
#### 2nd Level
[Cinder Ward](#cinder-ward)

  #### Cinder Ward (Ritual)
  *2nd level abjuration*
  ___
  - **Casting time:** 1 minute
  - **Range:** Touch
  - **Components:** V, M (a clinker)
  - **Duration:** Concentration, up to 8 hours
  ___
  Warm soot coats a friend’s skin.
\\page
  It smells of coke.
</div>

##### Soot Colours
| d4 | Colour |
|---|---|
| 1 | Black |

#### Pale Needle
*Necromancy cantrip*
{{note Frowned upon.}}

**Casting Time:** :: 1 action
**Range:**        :: 45 feet
**Duration:**     :: Instantaneous

Make a melee spell attack, dealing 1d8 radiation damage if it hits.

### Fallout Bloom
_Level 4 Evocation (Sorcerer)_

**Casting Time:** Action

**Range:** 90 feet

**Duration:** Instantaneous

Every creature in a 15-foot radius rolls a Constitution save. It takes 2d6 fire damage and
**5d4 radiation** damage, or half if it passes.

**_Using a Higher-Level Spell Slot._** The damage increases by 1d4 per slot level.

#### Tongs of Reach
*Wondrous item, rare*

They double the range of a spell.

.phb h1 {
  color: green;
}
"""

BREW = {
    "_meta": {
        "sources": [{"json": "slag", "full": "Slag Lore"}],
        "spellSchools": {"F": {"full": "Fission"}},
    },
    "item": [{"name": "Tongs", "entries": ["They grip."]}],
    "spell": [
        {
            "name": "Far Splinter",
            "source": "slag",
            "level": 2,
            "school": "N",
            "time": [
                {"number": 1, "unit": "reaction", "condition": "which you take when {@i singed}"}
            ],
            "range": {"type": "point", "distance": {"type": "miles", "amount": 1}},
            "duration": [{"type": "instant"}],
            "entries": [
                "Make a spell attack. It takes {@damage 3d4} radiation damage and is "
                "{@condition poisoned|phb|sickly} ({@dc 12})."
            ],
            "entriesHigherLevel": [
                {
                    "type": "entries",
                    "name": "At Higher Levels",
                    "entries": ["Add {@scaledamage 3d4|2-9|1d4} per slot level."],
                }
            ],
        },
        {
            "name": "Count the Fog",
            "source": "slag",
            "level": 3,
            "school": "F",
            "meta": {"ritual": True},
            "time": [{"number": 10, "unit": "minute"}],
            "range": {"type": "radius", "distance": {"type": "feet", "amount": 15}},
            "components": {"v": True, "m": {"text": "a Match", "cost": 1}},
            "duration": [
                {
                    "type": "timed",
                    "duration": {"type": "minute", "amount": 10},
                    "concentration": True,
                },
                {"type": "permanent", "ends": ["dispel"]},
            ],
            "entries": [
                {"type": "list", "items": [{"name": "Thin", "entry": "It drifts."}, "It clings."]},
                {
                    "type": "table",
                    "colLabels": ["d4", "Hue"],
                    "rows": [[{"type": "cell", "roll": {"min": 1, "max": 3}}, "Grey"]],
                },
            ],
        },
    ],
}
