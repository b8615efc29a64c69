// A package of CRDs declares the metadata itself. This compiles only if each type is the same as the official SDK's.
import type * as inputs from "@pulumi/kubernetes/types/input";
import type * as outputs from "@pulumi/kubernetes/types/output";
import type { input, output } from "../sdk/nodejs/_metadata";

/** An optional field that only one side has does not keep the two from being assigned to each other. */
type Fits<A, B> = [A, keyof A] extends [B, keyof B] ? true : false;
type Same<A, B> = Fits<A, B> | Fits<B, A>;
type Holds<Verdict extends true> = Verdict;

export type Checks = [
    Holds<Same<input.ListMeta, inputs.meta.v1.ListMeta>>,
    Holds<Same<input.ListMetaPatch, inputs.meta.v1.ListMetaPatch>>,
    Holds<Same<input.ManagedFieldsEntry, inputs.meta.v1.ManagedFieldsEntry>>,
    Holds<Same<input.ObjectMeta, inputs.meta.v1.ObjectMeta>>,
    Holds<Same<input.ObjectMetaPatch, inputs.meta.v1.ObjectMetaPatch>>,
    Holds<Same<input.OwnerReference, inputs.meta.v1.OwnerReference>>,
    Holds<Same<input.OwnerReferencePatch, inputs.meta.v1.OwnerReferencePatch>>,
    Holds<Same<output.ListMeta, outputs.meta.v1.ListMeta>>,
    Holds<Same<output.ListMetaPatch, outputs.meta.v1.ListMetaPatch>>,
    Holds<Same<output.ObjectMeta, outputs.meta.v1.ObjectMeta>>,
    Holds<Same<output.ObjectMetaPatch, outputs.meta.v1.ObjectMetaPatch>>,
];
