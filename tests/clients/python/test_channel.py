import pytest

from inarow_client._channel import channel_options


def uses_proxy(address, overrides=None):
    return dict(channel_options(address, overrides)).get("grpc.enable_http_proxy", 1) == 1


@pytest.mark.parametrize(
    "address",
    [
        "localhost",
        "LOCALHOST.:50051",
        "app.localhost:50051",
        "127.1.2.3:50051",
        "0.0.0.0:50051",
        "[::1]:50051",
        "[::ffff:127.0.0.1]:50051",
        "dns:localhost:50051",
        "dns:///[::1]:50051",
        "dns://127.0.0.53/localhost:50051",
        "ipv4:127.0.0.1:50051,127.0.0.2:50051",
        "ipv6:[::1]:50051",
    ],
)
def test_this_machine_is_dialled_directly_unless_the_caller_says(address):
    assert not uses_proxy(address)
    assert uses_proxy(address, {"grpc.enable_http_proxy": 1})


@pytest.mark.parametrize(
    "address",
    [
        "inarow:50051",
        "localhost.example:50051",
        "127.0.0.1.example:50051",
        "[2001:db8::1]:50051",
        "dns://127.0.0.1:53/inarow:50051",
    ],
)
def test_other_hosts_keep_the_proxy(address):
    assert uses_proxy(address)
