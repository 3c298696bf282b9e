import pytest
from django import forms
from django.template import Context, Origin, Template

from tests.strict_templates import TEMPLATES, TemplateFaultError


class ShadowedForm(forms.Form):
    zone = forms.CharField()

    def __init__(self):
        super().__init__()
        self.zone = "Pit"


def drawn(text, **values):
    template = Template(text, Origin(str(TEMPLATES / "trial.html")))
    return template.render(Context({"board_url": "/", "row": {"id": "7"}} | values))


@pytest.mark.parametrize(
    "text",
    [
        "{{ row.key }}",
        "{{ row.key|upper }}",
        "{% with key=row.key %}{% endwith %}",
        "{% for one in row.members %}{% endfor %}",
        '{% opens "edit" character=row.key %}',
    ],
)
def test_a_variable_that_is_required_must_resolve(text):
    with pytest.raises(TemplateFaultError, match=r"“row\.\w+” does not resolve in .*trial\.html"):
        drawn(text)


def test_a_template_may_ask_whether_a_variable_is_there():
    text = '{% if row.key %}a{% endif %}{% firstof row.key "b" %}{{ row.key|default:"c" }}'
    assert drawn(text + "{{ row.id|add:1 }}") == "bc8"


@pytest.mark.parametrize("tag", ["command", "opens"])
@pytest.mark.parametrize("empty", ["", None])
def test_an_empty_id_is_an_error(tag, empty):
    text = f'{{% {tag} "zone" zone=key %}}'
    assert "/do/zone/?zone=7" in drawn(text, key="7")
    with pytest.raises(TemplateFaultError, match="“zone” is empty"):
        drawn(text, key=empty)


def test_a_field_may_not_hide_an_attribute():
    with pytest.raises(TemplateFaultError, match="“zone” is a field and an attribute"):
        drawn("{% if form.zone %}{% endif %}", form=ShadowedForm())
