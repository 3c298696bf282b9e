"""Every form that the dashboard can post, in the order of their tabs."""

from campaigns.forms import (
    casting,
    characters,
    correction,
    exposure,
    gear,
    health,
    maps,
    rolls,
    routes,
    secrets,
    sheet,
    spells,
    stay_limit,
    time,
    tokens,
    undo,
    zones,
)
from campaigns.forms.base import Command
from campaigns.mechanics.registry import all_displays

_FORMS: tuple[type[Command], ...] = (
    tokens.WalkForm,
    routes.RoutesForm,
    tokens.PlaceForm,
    exposure.ExposeForm,
    exposure.SplitForm,
    health.HitForm,
    casting.CastForm,
    time.PassTimeForm,
    health.TreatForm,
    gear.GearForm,
    zones.ZonesForm,
    maps.MapForm,
    characters.AddCharacterForm,
    maps.ScaleForm,
    stay_limit.StayLimitForm,
    tokens.DragCommand,
    zones.ZoneForm,
    zones.SwitchZoneCommand,
    zones.DeleteZoneCommand,
    characters.EditCharacterForm,
    characters.PresenceCommand,
    correction.CorrectForm,
    time.SetClockForm,
    time.WaitCommand,
    time.RestCommand,
    time.ContinueCommand,
    time.DropCommand,
    time.LeaveCommand,
    time.SettleCommand,
    rolls.AnswerForm,
    rolls.RetypeForm,
    undo.UndoCommand,
    undo.RedoCommand,
    undo.StopCommand,
    undo.RegroupForm,
    gear.WearCommand,
    gear.DropGearCommand,
    gear.UseGearForm,
    spells.KnownSpellsForm,
    spells.EndSpellCommand,
    spells.TookDamageForm,
    spells.DismissFoesCommand,
    sheet.DeclineCommand,
    secrets.NotesForm,
    secrets.DiagnoseCommand,
    secrets.SecretRollsCommand,
)


def all_forms() -> dict[str, type[Command]]:
    """By slug, with those that only some mechanics have."""
    own = (form for display in all_displays() for form in display.forms.tools)
    return {form.slug: form for form in (*_FORMS, *own)}
