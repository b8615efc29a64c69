"""Prints what an SDK sends for each manifest of a folder, one JSON object a line. Usage: sent.py SDK MANIFESTS"""

import json
import sys
from functools import partial
from pathlib import Path

from replay_manifests import keywords, manifests, plain, resources
from sdk_loader import Engine

known = resources(sys.argv[1], "pulumi_crds")
for _, manifest in manifests([Path(sys.argv[2])]):
    resource, args = known[manifest["apiVersion"], manifest["kind"]]
    engine = Engine()
    create = partial(resource, "sent", **keywords(args, manifest, use_classes=False))
    engine.run(lambda create=create: create().urn)
    print(json.dumps(plain(engine.sent["sent"].inputs)))
