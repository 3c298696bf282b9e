from campaigns.models import User
from campaigns.services.accounts import first_run_path
from tests.table import PASSWORD

ACCOUNT = {"username": "first", "password1": PASSWORD, "password2": PASSWORD}


def test_the_first_run_link_makes_the_admin_and_works_once(built_ins, client):
    link = first_run_path()
    assert client.post(link, ACCOUNT).url == "/"
    assert client.post(link, ACCOUNT | {"username": "second"}).status_code == 404
    assert list(User.objects.values_list("username", "is_superuser")) == [("first", True)]
    assert first_run_path() is None


def test_a_guessed_first_run_link_makes_nothing(built_ins, client):
    assert client.post("/welcome/guess/", ACCOUNT).status_code == 404
    assert not User.objects.exists()
