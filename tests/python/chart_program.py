"""What the modules of the made-up chart send. `web_shop` is pinned, and `local` is its folder."""

import harness
import pulumi
from pulumi_platform.charts import local, web_shop

try:
    from pulumi_platform import helm
except ImportError:
    from pulumi_kubernetes import helm

repo, read_back = web_shop.REPOSITORY, []
values = {"replicaCount": 2, "settings": {"discount": None, "max_age": 1}, "odd-key": {"log.level": "a"}}


def program():
    pinned = {"chart": "web-shop", "version": "1.2.0", "repository_opts": {"repo": repo}, "namespace": "a"}
    helm.v4.Chart("official chart", values=values, **pinned)
    helm.v3.Release("official release", values=values, **pinned)
    web_shop.Chart("chart", namespace="a", values={**values, "replicaCount": pulumi.Output.from_input(2)})
    release = web_shop.Release("release", namespace="a", values=values)
    web_shop.Release("bare")
    web_shop.Release("login", repository_opts=helm.v3.RepositoryOptsArgs(username="me"), version="1.0.0")
    web_shop.Release("later login", repository_opts=pulumi.Output.from_input({"username": "me"}))
    web_shop.Release("mirror", chart="oci://example.com/web-shop")
    local.Release("local", chart="./chart")
    assert isinstance(release, helm.v3.Release)
    return release.repository_opts.repo.apply(read_back.append)


def sent(name):
    return requests[name].type, harness.inputs(requests[name])


requests = harness.requests(program)
assert (web_shop.NAME, web_shop.VERSION, local.REPOSITORY, read_back) == ("web-shop", "1.2.0", None, [repo])
for name in ("chart", "release"):
    assert sent(name) == sent(f"official {name}"), sent(name)
    assert requests[name].sourcePosition.uri.endswith("chart_program.py"), requests[name].sourcePosition
assert sent("release")[1]["values"] == values
assert "values" not in sent("bare")[1]
assert sent("login")[1]["version"] == "1.0.0"
for name in ("login", "later login"):
    assert sent(name)[1]["repositoryOpts"] == {"repo": repo, "username": "me"}, sent(name)
assert "repositoryOpts" not in sent("mirror")[1]
assert sent("local")[1] == {"chart": "./chart", "compat": "true"}, sent("local")

args = helm.v3.ReleaseArgs(chart="web-shop")
for construct in (lambda: web_shop.Release("a", args), lambda: web_shop.Release("a", args=args)):
    try:
        construct()
    except TypeError as error:
        assert "as keywords" in str(error), error
    else:
        raise AssertionError("an object of arguments was taken")
