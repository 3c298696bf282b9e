"""What ends or acts by itself as the clock runs: spells, doses and slow cures."""

from collections.abc import Iterator

from rules.dice.cup import Test
from rules.engine.damage import plain_save
from rules.engine.game import Game
from rules.engine.state import Character, Running


def spell_timers(game: Game) -> Iterator[int]:
    for spell in game.world.spells_in_force():
        if spell.dc is not None:
            yield game.clock + 1
        elif spell.ends is not None:
            yield spell.ends


def run_spells(game: Game) -> None:
    for spell in game.world.spells_in_force():
        if spell.ends is not None and spell.ends <= game.clock:
            game.end_spell(spell, "its time is up")
        elif spell.dc is not None and _breaks_free(game, spell, spell.dc):
            game.end_spell(spell, "the creature shakes it off")


def _breaks_free(game: Game, spell: Running, dc: int) -> bool:
    if target := game.world.characters.get(spell.target or ""):
        return target.active and plain_save(game, target, "spell-save", dc)
    zone = game.world.zones.get(spell.zone or "")
    if not zone or zone.creature_save is None:
        return False
    check = game.cup.check("", "spell-save", Test(dc, (("", zone.creature_save),)))
    result = "success" if check.total >= dc else "failure"
    game.record("spell-save", None, check=check, result=result, foe=zone.name)
    return check.total >= dc


def run_medicine(game: Game, character: Character) -> None:
    for item in character.gear:
        if item.until is not None and item.until <= game.clock:
            item.until = None
            game.record("worn-off", character, felt=True, gear=item.gear.name)
            character.drop_empties()
    if character.cure_at is not None and character.cure_at <= game.clock:
        cure(game, character)


def cure(game: Game, character: Character) -> None:
    ill, felt = bool(character.sickness or character.pending), character.symptoms is not None
    character.sickness, character.pending = None, []
    character.cure_at, character.care = None, 0
    if not character.from_radiation:
        character.symptoms = None
    game.record("cured", character, felt=ill and felt, ill=ill)
