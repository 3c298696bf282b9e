"""Every form that the dashboard can post, with the commonest tools first, as their tabs are."""

from campaigns.clock import forms as time
from campaigns.clock import forms as warnings
from campaigns.core.forms.tools import Command
from campaigns.core.registry import all_displays
from campaigns.exposure import forms as exposure
from campaigns.exposure import forms as health
from campaigns.exposure import intakes, stay_limit
from campaigns.exposure.forms import LeaveCommand, SettleCommand
from campaigns.gear import artifacts
from campaigns.gear import forms as gear
from campaigns.journal import rolls, undo
from campaigns.journal.rolls import SecretRollsCommand
from campaigns.maps import forms as maps
from campaigns.maps.travel import forms as tokens
from campaigns.maps.travel import routes_form
from campaigns.maps.walls import forms as walls
from campaigns.maps.zones import detonate_form, edit_form
from campaigns.maps.zones import forms as zones
from campaigns.monsters import forms as monsters
from campaigns.party import corrections, forms
from campaigns.party.corrections import DiagnoseCommand, NotesForm, TreatForm
from campaigns.requests import gm_forms
from campaigns.spells import cast_form
from campaigns.spells import forms as spells
from campaigns.story import tools

_FORMS: tuple[type[Command], ...] = (
    exposure.ExposeForm,
    tokens.WalkForm,
    health.HitForm,
    cast_form.CastForm,
    TreatForm,
    time.PassTimeForm,
    routes_form.RoutesForm,
    gear.GearForm,
    intakes.TakeInForm,
    forms.AddCharacterForm,
    monsters.MonsterForm,
    exposure.SplitForm,
    tokens.PlaceForm,
    zones.ZonesForm,
    walls.WallsForm,
    detonate_form.DetonateForm,
    maps.MapForm,
    maps.ScaleForm,
    stay_limit.StayLimitForm,
    tokens.DragCommand,
    edit_form.ZoneForm,
    zones.SwitchZoneCommand,
    zones.DeleteZoneCommand,
    walls.DoorCommand,
    walls.DoorKindCommand,
    walls.ShowWallsCommand,
    walls.ClearWallsCommand,
    walls.SpareWallsCommand,
    monsters.EditMonsterForm,
    monsters.AttackForm,
    intakes.PurgeCommand,
    forms.EditCharacterForm,
    forms.EditCrowdForm,
    forms.PresenceCommand,
    corrections.CorrectForm,
    time.SetClockForm,
    time.WaitCommand,
    time.RestCommand,
    time.ContinueCommand,
    time.RollTheRestCommand,
    warnings.PressOnCommand,
    warnings.TurnBackCommand,
    time.DropCommand,
    time.JoinInCommand,
    LeaveCommand,
    SettleCommand,
    rolls.AnswerForm,
    rolls.RetypeForm,
    undo.UndoCommand,
    undo.RedoCommand,
    undo.StopCommand,
    undo.RegroupForm,
    gear.WearCommand,
    gear.DropGearCommand,
    gear.UseGearForm,
    artifacts.HandOverForm,
    artifacts.PutDownCommand,
    artifacts.BoxCommand,
    artifacts.PickUpForm,
    artifacts.PlantForm,
    spells.KnownSpellsForm,
    spells.EndSpellCommand,
    spells.WhatIsNearForm,
    spells.TookDamageForm,
    spells.DismissFoesCommand,
    gm_forms.AcceptCommand,
    gm_forms.DeclineCommand,
    tools.ChapterStartForm,
    tools.StoryNoteForm,
    tools.DeletePassageCommand,
    NotesForm,
    DiagnoseCommand,
    SecretRollsCommand,
)


def all_forms() -> dict[str, type[Command]]:
    """By slug, with those that only some mechanics have."""
    own = (form for display in all_displays() for form in display.forms.tools)
    return {form.slug: form for form in (*_FORMS, *own)}
