"""Words amounts in the counter's own unit, and reads levels and stages back as sentences."""

import re
from collections.abc import Iterator

from campaigns.core.presenters.phrases import Tag, signed
from campaigns.core.presenters.wording import Narration
from rules.dice.expressions import bare_dice
from rules.dice.styles import D20, Pool, Style, Under
from rules.mechanics.dose.ruleset import DoseLevel, DoseRuleset, Stage, dose_rules
from rules.ruleset import Ruleset
from rules.units.clock import format_span, plural

NO_STAGE = "Well"


def counted(counter: str, amount: int | str) -> str:
    """Returns words such as “7 rads”, “1 step” or “1d4 Con drain”."""
    text = f"{amount:,}" if isinstance(amount, int) else amount
    noun, of, rest = counter.partition(" of ")
    if text == "1":
        noun = re.sub("(?<=[^su])s$", "", re.sub("ies$", "y", noun))
    return f"{text} {noun}{of}{rest}"


def amount_text(rules: Ruleset, amount: int | str) -> str:
    return counted(dose_rules(rules).counter, amount)


def gain_text(rules: Ruleset, amount: int) -> str:
    if dose_rules(rules).drains_con:
        return f"{amount or 'no'} Con drained"
    return amount_text(rules, amount or "no")


def rough(amount: float) -> str:
    return f"{amount:,.0f}" if abs(amount) >= 20 else f"{round(amount, 1):zg}"


def dice_text(dice: str | int) -> str:
    """Returns the dice as they were written, with any special die under its name."""
    return re.sub(r"(?<=[\w)]) ?[x*] ?(?=[\d(])", "×", bare_dice(str(dice))).replace("-", "−")


def stage_tag(rules: DoseRuleset, number: int) -> Tag:
    stage = rules.stage_numbered(number)
    return Tag(stage.name if stage else NO_STAGE, rules.stage_tone(number))


def stage_narration(stage: Stage) -> Narration:
    return Narration(f"reached “{stage.name}”", stage.text)


def stage_effects(stage: Stage) -> Iterator[str]:
    if stage.save:
        yield f"{signed(stage.save)} on radiation saves"
    if stage.disadvantage:
        yield "disadvantage on radiation saves"
    if stage.speed != 1:
        usual = {0: "speed 0", 0.5: "speed halved"}
        yield usual.get(stage.speed, f"{stage.speed:.0%} of full speed")
    if stage.hurts:
        yield "every radiation save costs hit points"


def dc_name(style: Style) -> str:
    """Returns what a level's DC is called in a game that rolls this way."""
    if style == D20:
        return "DC"
    return {Under: "penalty", Pool: "number of sixes"}.get(type(style), "target")


def dc_text(style: Style, low: int, high: int) -> str:
    """Words the DCs of some saves, as “DC 15 to 17”."""
    span = f"{low} to {high}" if low < high else str(low)
    if isinstance(style, Under):
        return f"penalty {span}" if high else "no penalty"
    if isinstance(style, Pool):
        return f"{span} sixes needed" if high > 1 else "a six needed"
    return f"DC {span}" if style == D20 else f"against {span}"


def _save_text(rules: DoseRuleset, dc: int) -> str:
    name = rules.save_name
    style = rules.style
    if isinstance(style, Under):
        return f"roll {name} − {dc} or under" if dc else f"roll {name} or under"
    if isinstance(style, Pool):
        return f"{name} roll for at least {style.told(dc)}"
    return f"{name} {'save' if style == D20 else 'roll'} {style.target(dc, 0)}"


def style_sentence(rules: DoseRuleset) -> str:
    """Says how a save is rolled."""
    name = rules.save_name
    dice = rules.style.name(0)
    return {
        "over": f"Roll {dice} and add {name}. It passes if it reaches the {dc_name(rules.style)}",
        "under": f"Roll {dice}. It passes at or under {name}, less any penalty",
        "wild": f"Roll the {name} die and a wild d6. Each that shows its highest face is rolled "
        "again and added. The higher passes if it reaches the target",
        "pool": f"Roll a d6 for each point of {name}, and always at least one. Count the sixes",
    }[rules.save_style]


def level_sentence(level: DoseLevel, rules: DoseRuleset) -> str:
    """Returns a sentence such as “Every minute: Con save DC 15, or gain 1d4 rads.”"""
    counter = rules.counter

    def gain(dice: str | int) -> str:
        verb = "rise to at least" if level.at_least else "gain"
        return f"{verb} {counted(counter, dice_text(dice))}"

    is_late = level.tick == "end" and level.every > 1
    interval = re.sub(r"^1 (?=\w+$)", "", format_span(level.every))
    when = "After every full" if is_late else "Every"
    save = "" if level.dc is None else f"{_save_text(rules, level.dc)}, or "
    half = ", and half on a pass" if level.half_on_pass else ""
    sentence = f"{when} {interval}: {save}{gain(level.gain)}{half}."
    if level.first:
        sentence = f"At once: gain {counted(counter, dice_text(level.first))}. {sentence}"
    if level.bad_miss is not None:
        result = gain(level.bad_gain) if level.bad_gain else "a critical failure"
        sentence += f" Miss by {level.bad_miss} or more: {result}."
    if level.hit_points:
        sentence += f" Pass or fail, the first save costs {plural(level.hit_points, 'hit point')}."
    return sentence


def threshold_text(stage: Stage, counter: str) -> str:
    if not stage.share:
        return counted(counter, stage.at)
    share = "their limit" if stage.share == 1 else f"{stage.share * 100:g}% of their limit"
    return f"{share} {'+' if stage.at > 0 else '−'} {abs(stage.at):,}" if stage.at else share


def stage_sentence(stage: Stage, counter: str) -> str:
    effects = "death" if stage.dead else ", ".join(stage_effects(stage)) or "symptoms only"
    return f"From {threshold_text(stage, counter)}: {effects}."
