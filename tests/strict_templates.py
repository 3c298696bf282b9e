"""Makes an error of what Django would silently draw as nothing in Radsite's own templates.

A variable may be missing only where a template asks whether it is there: in `if` or `firstof`,
or before the `default` filter.
"""

from copy import copy
from pathlib import Path

import pytest
from django.forms import BaseForm
from django.template.base import FilterExpression, Parser, VariableDoesNotExist
from django.template.defaultfilters import default
from django.template.defaulttags import ForNode
from django.template.library import SimpleNode

TEMPLATES = Path(__file__).parents[1] / "templates"
# It marks the cautions that a page has shown, and most pages show none.
MAY_BE_BLANK = {"heard"}
_start_loop = ForNode.__init__
_resolve_arguments = SimpleNode.get_resolved_arguments
_field_named = BaseForm.__getitem__


class TemplateFaultError(AssertionError):
    """A template has drawn nothing where it meant to draw something."""


class StrictExpression(FilterExpression):
    is_looped_over = False

    def __init__(self, token, parser):
        super().__init__(token, parser)
        self.template = parser.origin.name

    def resolve(self, context, ignore_failures=False):
        has_default = self.filters and self.filters[0][0] is default
        if not self.is_var or has_default or (ignore_failures and not self.is_looped_over):
            return super().resolve(context, ignore_failures)
        try:
            value = self.var.resolve(context)
        except VariableDoesNotExist:
            raise TemplateFaultError(f"“{self.var}” does not resolve in {self.template}.") from None
        return self._filtered(value, context) if self.filters else value

    def _filtered(self, value, context):
        # Looking the variable up again would repeat any query that it makes.
        constant = copy(self)
        constant.var = value
        constant.is_var = False
        return constant.resolve(context)


def compile_filter(parser, token):
    is_ours = parser.origin and Path(parser.origin.name).is_relative_to(TEMPLATES)
    return (StrictExpression if is_ours else FilterExpression)(token, parser)


def start_loop(loop, names, sequence, *rest):
    """Django would take a missing sequence for an empty one."""
    if isinstance(sequence, StrictExpression):
        sequence.is_looped_over = True
    _start_loop(loop, names, sequence, *rest)


def resolve_arguments(tag, context):
    """The named arguments of Radsite's own tags go into the address of a button or a link."""
    arguments, named = _resolve_arguments(tag, context)
    if tag.func.__module__.startswith("campaigns."):
        for name in named.keys() - MAY_BE_BLANK:
            if named[name] in (None, ""):
                raise TemplateFaultError(f"“{name}” is empty in {{% {tag.token.contents} %}}.")
    return arguments, named


def field_named(form, name):
    """A template finds a form's field before its attribute, so no name may be both."""
    if name in form.fields and (hasattr(type(form), name) or name in vars(form)):
        raise TemplateFaultError(f"“{name}” is a field and an attribute of {type(form).__name__}.")
    return _field_named(form, name)


@pytest.fixture(autouse=True, scope="session")
def strict_templates():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Parser, "compile_filter", compile_filter)
        patch.setattr(ForNode, "__init__", start_loop)
        patch.setattr(SimpleNode, "get_resolved_arguments", resolve_arguments)
        patch.setattr(BaseForm, "__getitem__", field_named)
        yield
