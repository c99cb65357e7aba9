"""Real servers on loopback: Redis Cluster and Sentinel, with TLS and passwords, and an S3 server."""

import datetime
import ipaddress
from contextlib import suppress
from urllib.parse import quote

import httpx
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from ninelives.events.store.errors import Unavailable
from ninelives.events.store.node import Node
from ninelives.service.processes.programs import conda_program
from tests.support.processes import Process, clean_environ, free_port, redis_program
from tests.support.waiting import wait_until

HOST = "127.0.0.1"
# With the characters that URLs trip on.
PASSWORD, SENTINEL_PASSWORD = "p@ss/w+rd?", "watch+word"
# Long enough that a busy machine starts no failover by itself.
DOWN_AFTER_MS = 3_000
FAILOVER_S = 90
SLOT_RANGES = [(0, 5460), (5461, 10922), (10923, 16383)]


def certificate_in(folder):
    """One self-signed certificate, which is the servers', the clients' and their authority."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=test")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(
            name, name, key.public_key(), x509.random_serial_number(), now - day, now + day
        )
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(HOST))]), False)
        .add_extension(x509.BasicConstraints(ca=True, path_length=None), True)
        .sign(key, hashes.SHA256())
    )
    pem, path = serialization.Encoding.PEM, folder / "tls.pem"
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    folder.mkdir(parents=True, exist_ok=True)
    path.write_bytes(certificate.public_bytes(pem) + private)
    return path


def tls_options(pem):
    return dict.fromkeys(("ssl_ca_certs", "ssl_certfile", "ssl_keyfile"), str(pem))


def secure_url(kind, servers, pem, path="", **options):
    hosts = ",".join(f"{HOST}:{each.port}" for each in servers)
    query = "&".join(f"{name}={value}" for name, value in (tls_options(pem) | options).items())
    return f"rediss{kind}://:{quote(PASSWORD, safe='')}@{hosts}/{path}?{query}"


class SecureRedis(Process):
    """Speaks only TLS, and wants a client certificate and a password."""

    def __init__(self, folder, stack, pem, *lines, sentinel=False):
        folder.mkdir(parents=True)
        self.port, password = free_port(), SENTINEL_PASSWORD if sentinel else PASSWORD
        self.node = Node((HOST, self.port), {"password": password, **tls_options(pem)}, tls=True)
        self.ask = self.node.ask
        config = [
            *(f"bind {HOST}", "port 0", f"tls-port {self.port}", "tls-replication yes"),
            *(f'tls-{name}-file "{pem}"' for name in ("cert", "key", "ca-cert")),
            *(f'dir "{folder}"', f'requirepass "{password}"', *lines),
        ]
        if not sentinel:
            config += [f'masterauth "{PASSWORD}"', 'save ""', "appendonly yes", "repl-diskless-sync-delay 0"]
        (folder / "conf").write_text("\n".join(config) + "\n")
        command = [redis_program(), folder / "conf", *(["--sentinel"] if sentinel else [])]
        stack.callback(self.node.close)
        stack.callback(lambda: self.kill())
        super().__init__(command, folder / "log", clean_environ(LC_ALL="C"))

    def start(self):
        super().start()
        wait_until(self.info, "Redis")

    def info(self):
        assert self.popen.poll() is None, self.output
        with suppress(Unavailable):
            return self.node.info()
        return {}

    def is_primary(self):
        return self.info().get("role") == "master"

    def wait_to_follow(self, primary):
        def follows():
            info = self.info()
            linked = (info.get("master_port"), info.get("master_link_status")) == (str(primary.port), "up")
            return linked and "state=online" in primary.info().get("slave0", "")

        wait_until(follows, "the replica", FAILOVER_S)


class Cluster:
    """Three primaries, each with a replica if asked."""

    def __init__(self, folder, stack, replicas=False):
        pem, bus_ports, self.servers = certificate_in(folder), [], []
        for number in range(6 if replicas else 3):
            bus_ports.append(free_port())
            lines = ["cluster-enabled yes", "tls-cluster yes", f"cluster-port {bus_ports[-1]}"]
            lines += [f"cluster-node-timeout {DOWN_AFTER_MS}", "cluster-replica-validity-factor 0"]
            self.servers.append(SecureRedis(folder / str(number), stack, pem, *lines))
            self.servers[-1].ask("CLUSTER", "SET-CONFIG-EPOCH", number + 1)
        self.primaries = self.servers[:3]
        self.replicas = dict(zip(self.primaries, self.servers[3:], strict=False))
        # One seed is enough: the rest are found through it.
        self.url = secure_url("+cluster", self.servers[:1], pem)
        for server, slots in zip(self.primaries, SLOT_RANGES, strict=True):
            server.ask("CLUSTER", "ADDSLOTSRANGE", *slots)
        for number, server in enumerate(self.servers):
            for other, bus_port in zip(self.servers[:number], bus_ports, strict=False):
                server.ask("CLUSTER", "MEET", HOST, other.port, bus_port)
        wait_until(lambda: all(map(self._knows_all, self.servers)), "the cluster")
        for primary, replica in self.replicas.items():
            replica.ask("CLUSTER", "REPLICATE", primary.ask("CLUSTER", "MYID"))
        for primary, replica in self.replicas.items():
            replica.wait_to_follow(primary)
        wait_until(
            lambda: all(
                each.ask("CLUSTER", "NODES").count(b"slave") == len(self.replicas) for each in self.servers
            ),
            "word of the replicas",
        )

    def _knows_all(self, server):
        nodes = server.ask("CLUSTER", "NODES")
        met = nodes.count(b" connected") == len(self.servers) and b"handshake" not in nodes
        return met and b"cluster_state:ok" in server.ask("CLUSTER", "INFO")

    def first_owner(self, key):
        slot = self.servers[0].ask("CLUSTER", "KEYSLOT", key)
        return next(each for each, (_, last) in zip(self.primaries, SLOT_RANGES, strict=True) if slot <= last)


class Migration:
    """Moves the slot of a key to another primary, in the steps that `redis-cli --cluster reshard` takes."""

    def __init__(self, cluster, key):
        self._cluster, self.source = cluster, cluster.first_owner(key)
        self.target = next(each for each in cluster.primaries if each is not self.source)
        self._slot = self.source.ask("CLUSTER", "KEYSLOT", key)
        self.target.ask("CLUSTER", "SETSLOT", self._slot, "IMPORTING", self.source.ask("CLUSTER", "MYID"))
        self.source.ask("CLUSTER", "SETSLOT", self._slot, "MIGRATING", self.target.ask("CLUSTER", "MYID"))

    def move(self, *keys):
        self.source.ask("MIGRATE", HOST, self.target.port, "", 0, 5_000, "AUTH", PASSWORD, "KEYS", *keys)

    def finish(self):
        while keys := self.source.ask("CLUSTER", "GETKEYSINSLOT", self._slot, 100):
            self.move(*keys)
        for server in dict.fromkeys([self.target, self.source, *self._cluster.primaries]):
            server.ask("CLUSTER", "SETSLOT", self._slot, "NODE", self.target.ask("CLUSTER", "MYID"))


class SentinelGroup:
    """A primary, a replica and three Sentinels."""

    def __init__(self, folder, stack):
        self.pem = pem = certificate_in(folder)
        self.primary = SecureRedis(folder / "a", stack, pem)
        self.replica = SecureRedis(folder / "b", stack, pem, f"replicaof {HOST} {self.primary.port}")
        self.replica.wait_to_follow(self.primary)
        lines = [
            f"sentinel monitor games {HOST} {self.primary.port} 2",
            f'sentinel auth-pass games "{PASSWORD}"',
            f"sentinel down-after-milliseconds games {DOWN_AFTER_MS}",
            "sentinel failover-timeout games 5000",
        ]
        self.sentinels = [SecureRedis(folder / f"s{n}", stack, pem, *lines, sentinel=True) for n in range(3)]
        self.url = secure_url("+sentinel", self.sentinels, pem, "games", sentinel_password=SENTINEL_PASSWORD)
        wait_until(
            lambda: all("slaves=1,sentinels=3" in each.info().get("master0", "") for each in self.sentinels),
            "the Sentinels",
        )

    def wait_for_failover(self):
        def named():
            living = (each for each in self.sentinels if each.popen.poll() is None)
            return all(f"{HOST}:{self.replica.port}," in each.info().get("master0", "") for each in living)

        wait_until(named, "the failover", FAILOVER_S)
        self.primary, self.replica = self.replica, self.primary


class S3Server(Process):
    """MinIO, with one bucket. `variables` name its endpoint and keys, so that a client looks nowhere else."""

    def __init__(self, folder, bucket):
        (folder / "data" / bucket).mkdir(parents=True)
        address, user, password = f"{HOST}:{free_port()}", "ninelives", "only-for-tests"
        self.variables = {
            "AWS_ENDPOINT_URL": f"http://{address}",
            "AWS_ACCESS_KEY_ID": user,
            "AWS_SECRET_ACCESS_KEY": password,
            "AWS_REGION": "us-east-1",
        }
        environ = {
            "HOME": str(folder),
            "MINIO_ROOT_USER": user,
            "MINIO_ROOT_PASSWORD": password,
            **dict.fromkeys(("MINIO_UPDATE", "MINIO_BROWSER", "MINIO_CALLHOME_ENABLE"), "off"),
        }
        where = ["--address", address, "--console-address", f"{HOST}:{free_port()}", folder / "data"]
        super().__init__([conda_program("minio-server", "minio"), "server", *where], folder / "log", environ)

    def start(self):
        super().start()
        wait_until(self._is_ready, "MinIO", 60)

    def _is_ready(self):
        assert self.popen.poll() is None, self.output
        with suppress(httpx.TransportError):
            url = f"{self.variables['AWS_ENDPOINT_URL']}/minio/health/cluster"
            return httpx.get(url, trust_env=False, verify=False).status_code == 200
