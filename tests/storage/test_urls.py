import pytest

from ninelives.events.store.url import parse_url


@pytest.mark.parametrize(
    ("text", "mode", "addresses", "tls"),
    [
        ("redis://db", "single", [("db", 6379)], False),
        ("rediss://[::1]:7000/0", "single", [("::1", 7000)], True),
        ("unix:///run/my%20redis.sock", "single", [("/run/my redis.sock", 0)], False),
        ("redis+cluster://a:7000,b", "cluster", [("a", 7000), ("b", 6379)], False),
        ("rediss+sentinel://a,b:5000/games", "sentinel", [("a", 26379), ("b", 5000)], True),
    ],
)
def test_the_scheme_gives_the_set_up(text, mode, addresses, tls):
    url = parse_url(text)
    assert (url.mode, list(url.addresses), url.tls) == (mode, addresses, tls)


def test_passwords_arrive_as_they_were_meant_and_are_never_printed():
    url = parse_url("redis+sentinel://me:a+b%2Fc%40@host/games/3?sentinel_password=d+e%26f=")
    assert url.options == {"username": "me", "password": "a+b/c@", "db": 3}
    assert (url.service, url.sentinel_options["password"]) == ("games", "d+e&f=")
    assert repr(url) == "host:26379"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("http://:hunter2@db", "must begin with"),
        ("redis://:hunter2@a,b", "several hosts"),
        ("redis://:hunter2/x@db", "percent-encode"),
        ("redis://:hunter2@db?timeout=1", "unknown option"),
        ("redis://:hunter2@db?ssl_ca_certs=ca.pem", "would not use TLS"),
        ("redis+cluster://:hunter2@db/1", "only database 0"),
        ("redis+sentinel://:hunter2@db", "must name the primary"),
        ("unix://:hunter2@run/redis.sock", "whole path"),
    ],
)
def test_a_bad_url_is_explained_without_being_repeated(text, words):
    with pytest.raises(ValueError, match=words) as error:
        parse_url(text)
    assert "hunter2" not in str(error.value)
