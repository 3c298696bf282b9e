"""Django's admin manages accounts, rulesets and the catalogue, and looks into campaigns."""

from django.contrib import admin
from django.contrib.auth.models import Group

from campaigns.accounts.admin import UserAdmin
from campaigns.admin.campaigns import CampaignAdmin
from campaigns.admin.world import CharacterAdmin, MapAdmin, ZoneAdmin
from campaigns.homebrew.catalogue.admin import GearAdmin, SpellAdmin
from campaigns.homebrew.rulesets.admin import RulesetAdmin
from campaigns.models import Campaign, Character, Gear, Map, Ruleset, Spell, User, Zone

admin.site.site_header = admin.site.site_title = "Radsite"
admin.site.index_title = "Admin"
admin.site.enable_nav_sidebar = False
# Deleting goes one at a time, so that each refusal can give its cause.
admin.site.disable_action("delete_selected")

admin.site.unregister(Group)
admin.site.register(Ruleset, RulesetAdmin)
admin.site.register(Spell, SpellAdmin)
admin.site.register(Gear, GearAdmin)
admin.site.register(User, UserAdmin)
admin.site.register(Campaign, CampaignAdmin)
admin.site.register(Character, CharacterAdmin)
admin.site.register(Map, MapAdmin)
admin.site.register(Zone, ZoneAdmin)
