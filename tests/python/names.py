"""Prints the public names of `pulumi_kubernetes`, one a line, down to the members and parameters of its classes."""

import importlib
import inspect
import pkgutil
import typing

import pulumi_kubernetes


def members(cls):
    if typing.is_typeddict(cls):
        return cls.__annotations__
    ours = [base for base in cls.__mro__ if base.__module__.startswith("pulumi")]
    names = {name for base in ours for name in [*vars(base), *vars(base).get("__annotations__", ())]}
    # The first form of a resource's constructor has its fields as parameters.
    init = vars(cls).get("__init__")
    forms = [*typing.get_overloads(init), init] if inspect.isfunction(init) else []
    parameters = [list(inspect.signature(form).parameters.values())[1:] for form in forms[:1]]
    return names | {f"({each.name})" for listed in parameters for each in listed if each.name[:2] != "__"}


modules = pkgutil.walk_packages(pulumi_kubernetes.__path__, "pulumi_kubernetes.")
for path in ["pulumi_kubernetes", *(found.name for found in modules if "._" not in found.name)]:
    module = importlib.import_module(path)
    print(path)
    for name in getattr(module, "__all__", dir(module)):
        cls = getattr(module, name)
        if name[0] != "_" and isinstance(cls, type) and cls.__module__.startswith("pulumi_kubernetes"):
            print(f"{path}.{name}", *(f"{path}.{name}#{each}" for each in members(cls) if each[0] != "_"), sep="\n")
