// @ts-nocheck
// The metadata of objects and lists. It has the shape of `meta.v1` in `@pulumi/kubernetes`, so either fits where the
// other is wanted. To import it from there would make the compiler read the types of the whole Kubernetes API.
import { Input } from "./_pulumi";

export declare namespace input {
    interface ListMeta {
        /** The token that fetches the next page of the list. */
        continue?: Input<string | undefined>;
        /** How many items follow this page. */
        remainingItemCount?: Input<number | undefined>;
        /** The version of the list, as the API server counts it. */
        resourceVersion?: Input<string | undefined>;
        /** No longer set. */
        selfLink?: Input<string | undefined>;
        /** Which part of the objects the list has, if it was asked for a part. */
        shardInfo?: Input<ShardInfo | undefined>;
    }

    interface ManagedFieldsEntry {
        /** The API version in which the fields are named. */
        apiVersion?: Input<string | undefined>;
        /** The format of the set of fields, which is always `FieldsV1`. */
        fieldsType?: Input<string | undefined>;
        /** The fields that the manager owns. */
        fieldsV1?: any;
        /** Who manages the fields. */
        manager?: Input<string | undefined>;
        /** `Apply` or `Update`. */
        operation?: Input<string | undefined>;
        /** The subresource through which the fields were written, if any. */
        subresource?: Input<string | undefined>;
        /** When the manager last changed the fields. */
        time?: Input<string | undefined>;
    }

    interface ObjectMeta {
        /** Notes for tools, which nothing selects by. */
        annotations?: Input<{ [key: string]: Input<string> } | undefined>;
        /** No longer used. */
        clusterName?: Input<string | undefined>;
        /** When the object was created. The API server sets it. */
        creationTimestamp?: Input<string | undefined>;
        /** How long the object has to end. The API server sets it. */
        deletionGracePeriodSeconds?: Input<number | undefined>;
        /** When the object is to be deleted. The API server sets it. */
        deletionTimestamp?: Input<string | undefined>;
        /** What must be done before the object can be deleted. */
        finalizers?: Input<Input<string>[] | undefined>;
        /** A prefix from which the API server makes a name, if none is given. */
        generateName?: Input<string | undefined>;
        /** Counts the changes to the desired state. The API server sets it. */
        generation?: Input<number | undefined>;
        /** Keys and values that selectors match. */
        labels?: Input<{ [key: string]: Input<string> } | undefined>;
        /** Who owns which fields. */
        managedFields?: Input<Input<ManagedFieldsEntry>[] | undefined>;
        /** The name of the object. Without one, Pulumi makes one up. */
        name?: Input<string | undefined>;
        /** The namespace of the object. */
        namespace?: Input<string | undefined>;
        /** The objects with which this one is deleted. */
        ownerReferences?: Input<Input<OwnerReference>[] | undefined>;
        /** Changes whenever the object does. The API server sets it. */
        resourceVersion?: Input<string | undefined>;
        /** No longer set. */
        selfLink?: Input<string | undefined>;
        /** Tells the object from every other, past or present. The API server sets it. */
        uid?: Input<string | undefined>;
    }

    interface OwnerReference {
        /** The group and version of the owner. */
        apiVersion: Input<string>;
        /** Whether a foreground deletion of the owner waits for this object. */
        blockOwnerDeletion?: Input<boolean | undefined>;
        /** Whether the owner is the one that manages this object. */
        controller?: Input<boolean | undefined>;
        /** The kind of the owner. */
        kind: Input<string>;
        /** The name of the owner. */
        name: Input<string>;
        /** The UID of the owner. */
        uid: Input<string>;
    }

    interface ShardInfo {
        /** The selector by which the part was asked for. */
        selector: Input<string>;
    }

    interface ListMetaPatch extends Omit<ListMeta, "shardInfo"> {
        /** Which part of the objects the list has, if it was asked for a part. */
        shardInfo?: Input<ShardInfoPatch | undefined>;
    }

    interface ObjectMetaPatch extends Omit<ObjectMeta, "ownerReferences"> {
        /** The objects with which this one is deleted. */
        ownerReferences?: Input<Input<OwnerReferencePatch>[] | undefined>;
    }

    interface OwnerReferencePatch extends Omit<OwnerReference, "apiVersion" | "kind" | "name" | "uid"> {
        /** The group and version of the owner. */
        apiVersion?: Input<string | undefined>;
        /** The kind of the owner. */
        kind?: Input<string | undefined>;
        /** The name of the owner. */
        name?: Input<string | undefined>;
        /** The UID of the owner. */
        uid?: Input<string | undefined>;
    }

    interface ShardInfoPatch {
        /** The selector by which the part was asked for. */
        selector?: Input<string | undefined>;
    }
}

export declare namespace output {
    interface ListMeta {
        /** The token that fetches the next page of the list. */
        continue: string;
        /** How many items follow this page. */
        remainingItemCount: number;
        /** The version of the list, as the API server counts it. */
        resourceVersion: string;
        /** No longer set. */
        selfLink: string;
        /** Which part of the objects the list has, if it was asked for a part. */
        shardInfo: ShardInfo;
    }

    interface ManagedFieldsEntry {
        /** The API version in which the fields are named. */
        apiVersion: string;
        /** The format of the set of fields, which is always `FieldsV1`. */
        fieldsType: string;
        /** The fields that the manager owns. */
        fieldsV1: any;
        /** Who manages the fields. */
        manager: string;
        /** `Apply` or `Update`. */
        operation: string;
        /** The subresource through which the fields were written, if any. */
        subresource: string;
        /** When the manager last changed the fields. */
        time: string;
    }

    interface ObjectMeta {
        /** Notes for tools, which nothing selects by. */
        annotations: { [key: string]: string };
        /** No longer used. */
        clusterName: string;
        /** When the object was created. The API server sets it. */
        creationTimestamp: string;
        /** How long the object has to end. The API server sets it. */
        deletionGracePeriodSeconds: number;
        /** When the object is to be deleted. The API server sets it. */
        deletionTimestamp: string;
        /** What must be done before the object can be deleted. */
        finalizers: string[];
        /** A prefix from which the API server makes a name, if none is given. */
        generateName: string;
        /** Counts the changes to the desired state. The API server sets it. */
        generation: number;
        /** Keys and values that selectors match. */
        labels: { [key: string]: string };
        /** Who owns which fields. */
        managedFields: ManagedFieldsEntry[];
        /** The name of the object. Without one, Pulumi makes one up. */
        name: string;
        /** The namespace of the object. */
        namespace: string;
        /** The objects with which this one is deleted. */
        ownerReferences: OwnerReference[];
        /** Changes whenever the object does. The API server sets it. */
        resourceVersion: string;
        /** No longer set. */
        selfLink: string;
        /** Tells the object from every other, past or present. The API server sets it. */
        uid: string;
    }

    interface OwnerReference {
        /** The group and version of the owner. */
        apiVersion: string;
        /** Whether a foreground deletion of the owner waits for this object. */
        blockOwnerDeletion: boolean;
        /** Whether the owner is the one that manages this object. */
        controller: boolean;
        /** The kind of the owner. */
        kind: string;
        /** The name of the owner. */
        name: string;
        /** The UID of the owner. */
        uid: string;
    }

    interface ShardInfo {
        /** The selector by which the part was asked for. */
        selector: string;
    }

    type ListMetaPatch = ListMeta;
    type ObjectMetaPatch = ObjectMeta;
}
