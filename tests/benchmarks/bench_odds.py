import icepool

from rules.dice.expressions import parse_dice
from rules.engine.character import StatBlock
from rules.homebrew.library import built_in
from rules.mechanics.disease.character import DiseaseCharacter
from rules.mechanics.disease.odds import Patient
from rules.mechanics.grid.schedule import GridStep
from rules.odds import base
from rules.odds.base import Budget
from tests.benchmarks import dose_odds
from tests.benchmarks.measure import medians, ratio, verdict

RULES = built_in("ground-zero")
CON, SAVE = 14, 4


def forget():
    base._kept_distribution.cache_clear()


def ours(severity):
    forget()
    patient = Patient(RULES, DiseaseCharacter("a", 0, StatBlock("a", CON, SAVE)), Budget(10**6))
    return patient.odds([GridStep(0, 1, "mild", severity)]).death


def die_of(text):
    dice = parse_dice(text)
    return sum(
        (term.number @ icepool.d(term.sides) for term in dice.terms), icepool.Die([dice.constant])
    ).clip(0, None)


def with_icepool(severity):
    """States are (Con, drain, passes). Con 0 and two passes absorb."""
    passed, failed = die_of(severity.pass_damage), die_of(severity.fail_damage)

    def save(con):
        bonus = SAVE + con // 2 - CON // 2
        return icepool.d20.map(
            lambda face: face == 20 or (face != 1 and face + bonus >= severity.dc)
        )

    def hurt(con, drain, passes, damage, drains):
        return damage.map(
            lambda n: (con - n, drain + (drains and n > 0), passes) if con > n else (0, 0, 0)
        )

    def day(con, drain, passes):
        if con == 0 or passes == 2:
            return con, drain, passes
        con = min(con + 1, CON - drain)
        return save(con).if_else(
            hurt(con, drain, passes + 1, passed, False), hurt(con, drain, 0, failed, severity.drain)
        )

    states = save(CON).if_else(
        hurt(CON, 0, 2, passed, False), hurt(CON, 0, 0, failed, severity.drain)
    )
    while (
        sum(n for (con, _, passes), n in states.items() if con and passes < 2)
        / states.denominator()
        >= 1e-10
    ):
        states = states.map(day, star=True)
    return float(states.probability((0, 0, 0)))


def run():
    for key in ("moderate", "severe"):
        severity = RULES.severity(key)
        gap = abs(ours(severity) - with_icepool(severity))
        fast, slow = medians(
            lambda s=severity: ours(s), lambda s=severity: with_icepool(s), repeats=5
        )
        yield ratio(f"icepool / ours, a whole {severity.name} course", slow, fast, at_least=10)
        yield f"  The two differ by {gap:.1e} (at most 1e-9: {verdict(gap <= 1e-9)})"
    yield from dose_odds.run()
