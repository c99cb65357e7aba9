from ninelives.service.api.app import create_app
from ninelives.service.settings import Settings
from ninelives.service.wiring import Services


def test_a_process_that_has_never_reached_redis_is_alive_and_not_ready(tmp_path):
    wired = Services(Settings(redis_url=f"unix://{tmp_path}/nothing.sock"))
    http = create_app(wired).test_client()
    assert [http.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]
