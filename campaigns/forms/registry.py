"""Every form that the dashboard can post, in the order of their tabs."""

from campaigns.forms import characters, correction, exposure, health, history, maps, rolls, secrets, time, tokens, zones
from campaigns.forms.base import Command

_FORMS: tuple[type[Command], ...] = (
    tokens.WalkForm,
    tokens.PlaceForm,
    exposure.ExposeForm,
    exposure.SplitForm,
    health.HitForm,
    time.PassTimeForm,
    health.TreatForm,
    zones.ZonesForm,
    maps.MapForm,
    characters.AddCharacterForm,
    maps.ScaleForm,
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
    history.UndoCommand,
    history.RedoCommand,
    history.StopCommand,
    history.RegroupForm,
    secrets.NotesForm,
    secrets.DiagnoseCommand,
    secrets.SecretRollsCommand,
)
FORMS = {form.slug: form for form in _FORMS}
