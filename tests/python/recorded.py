"""Runs `program.py` on mocks, and prints as JSON each request to register a resource or to call the provider."""

import asyncio
import json
import runpy

import pulumi
import yaml
from google.protobuf.json_format import MessageToDict
from pulumi.runtime.mocks import MockMonitor

requests = {}


def config_map(name, **metadata):
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name, **metadata}}


class Provider(pulumi.runtime.Mocks):
    def new_resource(self, args):
        return args.name, {**args.inputs, "status": {"status": "deployed", "revision": 1}}

    def call(self, args):
        if args.token == "kubernetes:yaml:decode":
            return {"result": [each or {} for each in yaml.safe_load_all(args.args["text"])]}
        if args.token == "kubernetes:kustomize:directory":
            return {"result": [config_map(args.args["directory"].replace("/", "-"))]}
        # The provider reads only the options that are set, and has no use for the transformations.
        options = {key: value for key, value in json.loads(args.args["jsonOpts"]).items() if value}
        requests[args.token] = {**options, "transformations": None}
        return {"result": [config_map(options["release_name"], namespace=options["namespace"])]}


class Monitor(MockMonitor):
    def RegisterResource(self, request):
        recorded = {**MessageToDict(request), "sourcePosition": None, "stackTrace": None}
        recorded["dependencies"] = sorted(request.dependencies)
        for each in recorded.get("propertyDependencies", {}).values():
            each.get("urns", []).sort()
        requests[f"{request.type} {request.name}"] = recorded
        return super().RegisterResource(request)


asyncio.set_event_loop(asyncio.new_event_loop())
pulumi.runtime.set_mocks(Provider(), preview=False, monitor=Monitor(Provider()))
pulumi.runtime.test(lambda: runpy.run_path("program.py") and None)()
print(json.dumps(requests))
