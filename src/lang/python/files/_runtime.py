"""What the generated classes share."""

import dataclasses
import functools
import gc
import importlib
import inspect
import os
import sys
import types
import typing
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, Union

import pulumi
import pulumi.runtime
import semver
from pulumi.runtime.rpc import translate_output_properties

from ._utilities import get_version

if sys.version_info >= (3, 11):
    from typing import NotRequired as NotRequired
    from typing import TypedDict as TypedDict
else:
    from typing_extensions import NotRequired as NotRequired
    from typing_extensions import TypedDict as TypedDict

T = TypeVar("T")
R = TypeVar("R", bound="Resource")

# `Input[T]` names T three times, so a checker that expands nested TypedDicts does 3^depth times the work. This
# names it once, and still checks every dictionary that is not inside an Output.
if TYPE_CHECKING:
    Nested = Union[T, Awaitable[Any], pulumi.Output[Any]]  # noqa: UP007
else:
    Nested = pulumi.Input

# Pulumi would drop the unlisted fields of an open output type. So it sees a plain map, which `assign` then converts.
if TYPE_CHECKING:
    Open = typing.Annotated[T, "open"]
else:

    class Open:
        def __class_getitem__(cls, record: type) -> Any:
            return typing.Annotated[Mapping[str, Any], record]


class Args:
    """The base of input types."""

    def __init_subclass__(cls) -> None:
        pulumi.input_type(cls)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"


class Record(dict[str, Any]):
    """The base of output types: a dictionary with a getter for each field."""

    def __init_subclass__(cls) -> None:
        pulumi.output_type(cls)
        # A getter may hide a method by which Pulumi copies a dictionary. It copies an input type through `vars()`.
        if "keys" in vars(cls) or "values" in vars(cls):
            typing.cast(Any, cls)._pulumi_input_type = True

    if not TYPE_CHECKING:

        @property
        def __dict__(self) -> dict[str, Any]:
            return {name: dict.get(self, name) for name in _wire_names(type(self))}

        def __reduce__(self) -> tuple[Any, ...]:
            return type(self).__new__, (type(self),), None, None, iter(dict.items(self))

        def __missing__(self, key: str) -> Any:
            _warn_if_wire_name(type(self), key)
            raise KeyError(key)

        def get(self, key: str, default: Any = None) -> Any:
            if key not in self:
                _warn_if_wire_name(type(self), key)
            return dict.get(self, key, default)


def _warn_if_wire_name(cls: type, key: str) -> None:
    for name, wire in _wire_names(cls).items():
        if wire == key != name:
            pulumi.log.warn(f"{cls.__name__} has no key {key!r}: read that field with the getter {name!r}.")


def on_wire(name: str) -> Any:
    """The body of a field: what a manifest calls it."""
    return name


def _property(declaration: Callable[[Any], str]) -> property:
    name = declaration.__name__

    def get(self: Any) -> Any:
        return pulumi.get(self, name)

    def set(self: Any, value: Any) -> None:
        pulumi.set(self, name, value)

    get.__name__, get.__doc__, get.__annotations__ = name, declaration.__doc__, declaration.__annotations__
    vars(get).update(__wrapped__=declaration, _pulumi_name=declaration(None))
    return property(get, set)


# Checkers know `field` as a property that can be set. A decorator of our own would cost mypy a sixth of its time.
# Pyright reports a deprecation only for a plain property, and `deprecated` is for checkers alone: the provider warns.
if TYPE_CHECKING:
    from builtins import property as read_only_field  # noqa: F401
    from functools import cached_property as field  # noqa: F401

    from typing_extensions import deprecated as deprecated  # pyright: ignore[reportMissingModuleSource]
else:
    field = read_only_field = _property

    def deprecated(reason: str) -> Callable[[T], T]:
        return lambda marked: marked


def assign(arguments: dict[str, Any], unknown: str | None = None, /, **constants: str) -> None:
    """Stores the arguments of a constructor, given as its `locals()`, that are not None.

    A required argument of an input type is kept even then, since it stands for a null.
    """
    receiver = "__self__" if "__self__" in arguments else "self"
    target = arguments[receiver]
    cls: Any = type(target)
    is_output, optional = isinstance(target, dict), _optional(cls)
    store = target if is_output else vars(target)
    for name, value in arguments.items():
        if name == receiver:
            continue
        if value is None:
            if not is_output and name not in optional:
                store[name] = None
        elif name == unknown:
            for key, item in value.items():
                store[key] = item
        elif is_output and type(value) in (float, list, dict):
            store[name] = constants.get(name, _as_declared(value, cls, name))
        else:
            store[name] = constants.get(name, value)


def _as_declared(value: Any, cls: Any, name: str) -> Any:
    """The value of an output's field, after the conversions that Pulumi leaves undone."""
    hint = str(cls.__init__.__annotations__[name])
    value = value if "float" in hint else _with_integers(value)
    return _with_open_records(value, _hints(cls)[name]) if "Open[" in hint else value


def _optional(cls: Any) -> Mapping[str, Any]:
    """The optional arguments of an input type."""
    return cls.__init__.__kwdefaults__ or {}


@functools.cache
def _hints(cls: Any) -> dict[str, Any]:
    return typing.get_type_hints(cls.__init__, include_extras=True)


def _with_open_records(value: Any, hint: Any) -> Any:
    hint = next(_alternatives(hint))
    if typing.get_origin(hint) is not typing.Annotated:
        element = typing.get_args(hint)[-1]
        if isinstance(value, dict):
            return {key: _with_open_records(item, element) for key, item in value.items()}
        return value and [_with_open_records(item, element) for item in value]
    if type(value) is not dict:
        return value
    cls = hint.__metadata__[0]
    record = translate_output_properties(value, lambda key: key, cls, True)
    dict.update(record, {key: value[key] for key in value.keys() - {*_wire_names(cls), *_wire_names(cls).values()}})
    return record


def _with_integers(value: Any) -> Any:
    """Every number arrives as a float, and Pulumi turns it back only where the hint is exactly `int`."""
    if type(value) is list:
        return [_with_integers(item) for item in value]
    if type(value) is dict:
        return {key: _with_integers(item) for key, item in value.items()}
    return int(value) if type(value) is float and value.is_integer() else value


@functools.cache
def _wire_names(cls: type) -> dict[str, str]:
    getters = {name: member.fget for name, member in vars(cls).items() if isinstance(member, property)}
    return {name: vars(get)["_pulumi_name"] for name, get in getters.items() if hasattr(get, "_pulumi_name")}


@functools.cache
def _accepted(cls: Any) -> dict[str, Any]:
    """The hint of each field of an input type, by its name on the wire."""
    hints = typing.get_type_hints(cls.__init__, localns={"Output": pulumi.Output, "T": Any})
    return {wire: hints[name] for name, wire in _wire_names(cls).items()}


def _alternatives(hint: Any) -> Iterator[Any]:
    if typing.get_origin(hint) in (Union, types.UnionType):
        for member in typing.get_args(hint):
            yield from _alternatives(member)
    else:
        yield hint


def _with_wire_names(value: Any, hint: Any) -> Any:
    """Translates keys all the way down. Pulumi does so itself, but not inside a union or an open object."""
    if inspect.isawaitable(value):
        value = pulumi.Output.from_input(value)
    if isinstance(value, pulumi.Output):
        return value.apply(lambda known: _with_wire_names(known, hint))
    cls: Any
    choices = list(_alternatives(hint))

    def element(container: type) -> Any:
        return next((typing.get_args(each)[-1] for each in choices if typing.get_origin(each) is container), Any)

    if isinstance(value, (list, tuple)):
        return [_with_wire_names(item, element(Sequence)) for item in value]
    if isinstance(value, Mapping):
        cls = next((each for each in choices if hasattr(each, "_pulumi_input_type")), None)
        if cls is None:
            return {key: _with_wire_names(value[key], element(Mapping)) for key in value}
    elif hasattr(value, "_pulumi_input_type"):
        cls, value = type(value), vars(value)
    else:
        return value
    names, accepted = _wire_names(cls), _accepted(cls)
    fields: dict[Any, Any] = {names.get(key, key): value[key] for key in value}
    return {wire: _with_wire_names(item, accepted.get(wire, Any)) for wire, item in fields.items()}


def options(opts: pulumi.ResourceOptions | None) -> pulumi.ResourceOptions:
    """`opts`, with the provider's release unless they name one."""
    if not isinstance(opts, (pulumi.ResourceOptions, type(None))):
        raise TypeError(f"opts must be a pulumi.ResourceOptions, and is {opts!r}")
    return pulumi.ResourceOptions.merge(pulumi.ResourceOptions(version=get_version()), opts)


def _bind(
    owner: type, cls: Any, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[dict[str, Any], pulumi.ResourceOptions]:
    """The fields and the options of a call to either form of constructor."""
    has_args_object = "args" in kwargs or (len(args) > 0 and isinstance(args[0], cls))
    has_args_object |= len(args) == 2 and args[0] is None and isinstance(args[1], pulumi.ResourceOptions)
    order = ["args", "opts"] if has_args_object else ["opts", *_wire_names(cls)]
    if len(args) > len(order):
        raise TypeError(f"{owner.__name__}() takes at most {len(order) + 1} positional arguments")
    given = dict(zip(order, args, strict=False))
    for name, value in kwargs.items():
        if name in given:
            raise TypeError(f"{owner.__name__}() got multiple values for argument {name!r}")
        if name not in order and (has_args_object or not cls.__init__.__code__.co_flags & inspect.CO_VARKEYWORDS):
            raise TypeError(f"{owner.__name__}() got an unexpected keyword argument {name!r}")
        given[name] = value
    opts = options(given.pop("opts", None))
    if has_args_object:
        given = {} if given["args"] is None else dict(vars(given["args"]))
    return given, opts


def _props(cls: Any, values: dict[str, Any]) -> Any:
    """Pulumi takes the names and types of the fields from the class of this object."""
    props = cls.__new__(cls)
    vars(props).update(values)
    return props


@dataclasses.dataclass(frozen=True)
class Kind:
    """What sets one resource class apart."""

    token: str
    args: Any
    constants: Mapping[str, str]
    aliases: Sequence[str] = ()
    secrets: Sequence[str] = ()
    has_loose_objects: bool = False
    is_builtin: bool = False

    def inputs(self, given: dict[str, Any]) -> dict[str, Any]:
        names, optional = _wire_names(self.args), _optional(self.args)
        for name in names:
            if name not in optional and given.get(name) is None:
                raise TypeError(f"Missing required property {name!r}")
        if self.has_loose_objects:
            accepted = _accepted(self.args)
            given = {name: _with_wire_names(value, accepted.get(names.get(name, ""))) for name, value in given.items()}
        secrets = {name: pulumi.Output.secret(given[name]) for name in self.secrets if given.get(name) is not None}
        return {**given, **secrets, **self.constants}

    def prepare(self, owner: type, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, pulumi.ResourceOptions]:
        """What Pulumi is given for a call to the constructor of `owner`."""
        given, opts = _bind(owner, self.args, args, kwargs)
        # Each key gets an output, so those that are not sent must be here too.
        values = dict.fromkeys(name for base in owner.__mro__ if "_kind" in vars(base) for name in _wire_names(base))
        if opts.id is None and opts.urn is None:
            values.update(self.inputs(given))
        own = pulumi.ResourceOptions(
            aliases=[pulumi.Alias(type_=token) for token in self.aliases] or None,
            additional_secret_outputs=[_wire_names(self.args)[name] for name in self.secrets] or None,
        )
        return _props(self.args, values), pulumi.ResourceOptions.merge(opts, own)

    def names_by_wire(self) -> dict[str, str]:
        return {wire: name for name, wire in _wire_names(self.args).items()}


class _Typed:
    """What has a `Kind`.

    No base here has an `__init__`. Pulumi takes the caller of the third one on the stack for the user's code.
    """

    _kind: ClassVar[Kind]

    def __init_subclass__(cls) -> None:
        if "_kind" in vars(cls):
            pulumi.type_token(cls._kind.token)(cls)


class Component(_Typed, pulumi.ComponentResource):
    """The base of the components that run in the provider."""

    def _construct(self, resource_name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        props, opts = self._kind.prepare(type(self), args, kwargs)
        if opts.id is not None:
            raise ValueError(f"{type(self).__name__} is a component, and so takes no id")
        super().__init__(self._kind.token, resource_name, props, opts, remote=True)


class Resource(_Typed, pulumi.CustomResource):
    """The base of Kubernetes resources."""

    def _construct(self, resource_name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        super().__init__(self._kind.token, resource_name, *self._kind.prepare(type(self), args, kwargs))

    @classmethod
    def get(cls: type[R], resource_name: str, id: pulumi.Input[str], opts: pulumi.ResourceOptions | None = None) -> R:
        """Reads an existing object. Its `id` is `<namespace>/<name>`, or the name alone if it has no namespace."""
        return typing.cast(Any, cls)(
            resource_name, opts=pulumi.ResourceOptions.merge(opts, pulumi.ResourceOptions(id=id))
        )


def parse_bool(text: str) -> bool:
    """Accepts what Go does, since the provider reads the same variables."""
    if text in ("1", "t", "T", "true", "TRUE", "True", "0", "f", "F", "false", "FALSE", "False"):
        return text[0] in "1tT"
    raise ValueError(text)


class Provider(pulumi.ProviderResource):
    """The base of the provider."""

    pulumi_type = "pulumi:providers:kubernetes"

    _args: ClassVar[Any]
    _variables: ClassVar[Mapping[type, Mapping[str, tuple[str, Callable[[str], Any]]]]]

    def _construct(self, resource_name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        given, opts = _bind(type(self), self._args, args, kwargs)
        values = dict.fromkeys(_wire_names(self._args))
        for name, value in self._with_defaults(self._args, given).items():
            hint = _accepted(self._args)[_wire_names(self._args)[name]]
            if type(value) in self._variables:
                value = _props(type(value), self._with_defaults(type(value), vars(value)))
            # A provider's configuration is all strings, and the rest travels as JSON.
            if value is not None and str not in _alternatives(hint):
                value = pulumi.Output.from_input(_with_wire_names(value, hint)).apply(pulumi.runtime.to_json)
            values[name] = value
        super().__init__("kubernetes", resource_name, _props(self._args, values), opts)

    def _with_defaults(self, cls: type, given: dict[str, Any]) -> dict[str, Any]:
        values = dict(given)
        for name, (variable, parse) in self._variables[cls].items():
            if values.get(name) is None and variable in os.environ:
                try:
                    values[name] = parse(os.environ[variable])
                except ValueError:
                    continue  # As in the official SDK, a value that cannot be read counts as none.
        return values


def _load(module: str) -> types.ModuleType:
    # A file makes hundreds of classes and no garbage, and collecting meanwhile takes a third of its time.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return importlib.import_module(module)
    finally:
        if was_collecting:
            gc.enable()


class _LazyPackage(types.ModuleType):
    _modules: Sequence[str]
    _files: Mapping[str, str]
    _has_inputs: bool

    def __getattr__(self, name: str) -> Any:
        value: Any
        if name in self._files:
            value = getattr(self._load(self._files[name]), name)
        elif name in self._modules or name in self._files.values():
            value = self._load(name)
        elif name == "__all__":
            value = [each for each in dir(self) if not each.startswith("_")]
        elif name[:1].isupper() and self._has_inputs and self._is_input(name):
            value = getattr(self._load("_inputs"), name)
        else:
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        vars(self)[name] = value
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        # Importing `Kind.py` binds the file here, where it would hide the class `Kind`.
        if not (isinstance(value, types.ModuleType) and name in self._files):
            super().__setattr__(name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        # A dynamic provider is pickled with the modules that it names.
        return importlib.import_module, (self.__name__,)

    def __dir__(self) -> list[str]:
        inputs = filter(self._is_input, dir(self._load("_inputs"))) if self._has_inputs else ()
        return sorted({*super().__dir__(), *self._modules, *self._files, *inputs})

    def _load(self, name: str) -> types.ModuleType:
        return _load(f"{self.__name__}.{name}")

    def _is_input(self, name: str) -> bool:
        member = getattr(self._load("_inputs"), name, None)
        return isinstance(member, type) and member.__module__.endswith(("_inputs", "._types"))


def export(
    package: str, modules: Sequence[str], files: Mapping[str, Sequence[str]] | None = None, inputs: bool = False
) -> None:
    """Gives a package its names, each of which loads when it is first used."""
    module = sys.modules[package]
    classes = {name: file for file, names in (files or {}).items() for name in names}
    vars(module).update(_modules=modules, _files=classes, _has_inputs=inputs)
    module.__class__ = _LazyPackage


@functools.cache
def _sections(package: str) -> dict[str, str]:
    """The section of each type, in a module that is too large to load whole."""
    listed: dict[str, str] = vars(_load(f"{package}._types"))["_NAMES"]
    return {name: section for section, names in listed.items() for name in names.split()}


def gather(module: str, side: str, suffixes: Sequence[str]) -> None:
    """Gives `_inputs` or `outputs` the classes of all sections, each of which loads when it is first used."""
    own, package = vars(sys.modules[module]), module.rpartition(".")[0]

    def names() -> list[str]:
        return sorted({*own, *(name + suffix for name in _sections(package) for suffix in suffixes)})

    def find(name: str) -> Any:
        if name == "__all__":
            return [each for each in names() if not each.startswith("_")]
        for suffix in suffixes:
            if name.endswith(suffix) and (section := _sections(package).get(name.removesuffix(suffix))):
                return own.setdefault(name, getattr(_load(f"{package}._types.{section}_{side}"), name))
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    own.update(__getattr__=find, __dir__=names)


def _version() -> semver.Version:
    # Pulumi refuses a second registration of one version, and the official SDK may come after this package.
    return semver.Version.parse(get_version()).replace(prerelease="k8sgen")


class _ResourceModule(pulumi.runtime.ResourceModule):
    """Turns a reference to a resource of one group and version back into its class."""

    def __init__(self, path: str) -> None:
        self.paths = [path]

    def version(self) -> semver.Version:
        return _version()

    def construct(self, name: str, typ: str, urn: str) -> pulumi.Resource:
        if cls := class_of(typ):
            return cls(name, pulumi.ResourceOptions(urn=urn))
        return pulumi.CustomResource(typ, name, None, pulumi.ResourceOptions(urn=urn))


def _registered() -> dict[tuple[str, str], Any]:
    """What all generated packages have registered, by API version and release of the provider."""
    registered: dict[tuple[str, str], Any] = pulumi.runtime.__dict__.setdefault("_k8sgen_registered", {})
    return registered


def class_of(token: str) -> Any:
    """The class that some generated package has for a token, or None. If possible, it loads no other class."""
    _, api_version, kind = token.split(":", 2)
    registration = _registered().get((api_version, get_version()))
    for module in map(importlib.import_module, registration.paths if registration else ()):
        for name in sorted(vars(module)["_files"], key=lambda name: name != kind):
            cls = getattr(module, name)
            if hasattr(cls, "_kind") and cls._kind.token == token:
                return cls
    return None


class _ResourcePackage(pulumi.runtime.ResourcePackage):
    def __init__(self, package: str) -> None:
        self._package = package

    def version(self) -> semver.Version:
        return _version()

    def construct_provider(self, name: str, typ: str, urn: str) -> Any:
        return sys.modules[self._package].Provider(name, pulumi.ResourceOptions(urn=urn))


def register(package: str, modules: Mapping[str, str], has_provider: bool) -> None:
    """Tells Pulumi where the classes are. Several generated packages may have kinds of one group and version."""
    registered = _registered()
    for api_version, path in modules.items():
        key = (api_version, get_version())
        if key in registered:
            registered[key].paths.append(f"{package}.{path}")
        else:
            registered[key] = _ResourceModule(f"{package}.{path}")
            pulumi.runtime.register_resource_module("kubernetes", api_version, registered[key])
    key = ("provider", get_version())
    if has_provider and key not in registered:
        registered[key] = _ResourcePackage(package)
        pulumi.runtime.register_resource_package("kubernetes", registered[key])
