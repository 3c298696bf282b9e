"""Django's admin, for accounts, rulesets and the catalogue. Campaigns have their own pages."""

from django.contrib import admin
from django.contrib.auth.models import Group

from campaigns.admin.catalogue import GearAdmin, SpellAdmin
from campaigns.admin.rulesets import RulesetAdmin
from campaigns.admin.users import UserAdmin
from campaigns.models import Gear, Ruleset, Spell, User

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
