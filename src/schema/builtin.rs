//! `kubernetes:builtin`: the API as the `k8s-openapi` crate knows it, written as a spec.

use k8s_openapi::api::*;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions;
use k8s_openapi::apimachinery::pkg::apis::meta;
use k8s_openapi::kube_aggregator::pkg::apis::apiregistration;
use k8s_openapi::{ListableResource, Resource};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use super::{Document, Schema};
use crate::model::Gvk;

/// The crate marks `metadata` required in every kind, and the published spec only in these.
const NEED_METADATA: [&str; 2] = ["io.k8s.api.core.v1.Event", "io.k8s.api.resource.v1alpha3.ResourcePoolStatusRequest"];

/// The crate demands a `name` of these types of `core/v1`, which the published spec leaves optional.
#[rustfmt::skip]
const MAY_LACK_NAME: [&str; 8] = [
    "ConfigMapEnvSource", "ConfigMapKeySelector", "ConfigMapProjection", "ConfigMapVolumeSource",
    "LocalObjectReference", "SecretEnvSource", "SecretKeySelector", "SecretProjection",
];

struct Spec {
    generator: SchemaGenerator,
    kinds: Vec<(String, Gvk)>,
    lists: Vec<(String, Gvk, &'static str)>,
}

macro_rules! listable {
    ($spec:ident: $($group:ident :: $version:ident: $($kind:ident),+;)+) => {
        $($($spec.listable::<$group::$version::$kind>();)+)+
    };
}

pub fn document() -> Document {
    let mut spec = Spec { generator: SchemaSettings::draft07().into_generator(), kinds: Vec::new(), lists: Vec::new() };
    spec.kind::<core::v1::Binding>();
    spec.kind::<meta::v1::Status>();
    listable! { spec:
        admissionregistration::v1: MutatingAdmissionPolicy, MutatingAdmissionPolicyBinding,
            MutatingWebhookConfiguration, ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding,
            ValidatingWebhookConfiguration;
        admissionregistration::v1alpha1: MutatingAdmissionPolicy, MutatingAdmissionPolicyBinding;
        admissionregistration::v1beta1: MutatingAdmissionPolicy, MutatingAdmissionPolicyBinding;
        apps::v1: ControllerRevision, DaemonSet, Deployment, ReplicaSet, StatefulSet;
        autoscaling::v1: HorizontalPodAutoscaler;
        autoscaling::v2: HorizontalPodAutoscaler;
        batch::v1: CronJob, Job;
        certificates::v1: CertificateSigningRequest;
        certificates::v1alpha1: ClusterTrustBundle;
        certificates::v1beta1: ClusterTrustBundle, PodCertificateRequest;
        coordination::v1: Lease;
        coordination::v1alpha2: LeaseCandidate;
        coordination::v1beta1: LeaseCandidate;
        core::v1: ConfigMap, Endpoints, Event, LimitRange, Namespace, Node, PersistentVolume, PersistentVolumeClaim,
            Pod, PodTemplate, ReplicationController, ResourceQuota, Secret, Service, ServiceAccount;
        discovery::v1: EndpointSlice;
        events::v1: Event;
        flowcontrol::v1: FlowSchema, PriorityLevelConfiguration;
        networking::v1: Ingress, IngressClass, IPAddress, NetworkPolicy, ServiceCIDR;
        networking::v1beta1: IPAddress, ServiceCIDR;
        node::v1: RuntimeClass;
        policy::v1: PodDisruptionBudget;
        rbac::v1: ClusterRole, ClusterRoleBinding, Role, RoleBinding;
        resource::v1: DeviceClass, ResourceClaim, ResourceClaimTemplate, ResourceSlice;
        resource::v1alpha3: DeviceTaintRule, ResourcePoolStatusRequest;
        resource::v1beta1: DeviceClass, ResourceClaim, ResourceClaimTemplate, ResourceSlice;
        resource::v1beta2: DeviceClass, DeviceTaintRule, ResourceClaim, ResourceClaimTemplate, ResourceSlice;
        scheduling::v1: PriorityClass;
        scheduling::v1alpha2: PodGroup, Workload;
        storage::v1: CSIDriver, CSINode, CSIStorageCapacity, StorageClass, VolumeAttachment, VolumeAttributesClass;
        storage::v1beta1: VolumeAttributesClass;
        storagemigration::v1beta1: StorageVersionMigration;
        apiextensions::v1: CustomResourceDefinition;
        apiregistration::v1: APIService;
    }
    spec.into_document()
}

impl Spec {
    fn kind<K: Resource + JsonSchema>(&mut self) {
        self.generator.subschema_for::<K>();
        self.kinds.push((K::schema_name().into(), Gvk::new(K::GROUP, K::VERSION, K::KIND)));
    }

    fn listable<K: ListableResource + JsonSchema>(&mut self) {
        self.kind::<K>();
        self.lists.push((K::schema_name().into(), Gvk::new(K::GROUP, K::VERSION, K::LIST_KIND), K::KIND));
    }

    fn into_document(mut self) -> Document {
        let mut definitions = self.generator.take_definitions(false);
        for (name, Gvk { group, version, kind }) in &self.kinds {
            let definition = &mut definitions[name];
            definition["x-kubernetes-group-version-kind"] = json!([{"group": group, "version": version, "kind": kind}]);
            if let Some(Value::Array(required)) = definition.get_mut("required") {
                required.retain(|field| field != "metadata" || NEED_METADATA.contains(&&**name));
            }
        }
        for name in MAY_LACK_NAME {
            if let Value::Array(required) = &mut definitions[&format!("io.k8s.api.core.v1.{name}")]["required"] {
                required.retain(|field| field != "name");
            }
        }
        // And it makes this one optional.
        definitions["io.k8s.api.events.v1.Event"]["required"] = json!(["eventTime"]);
        let mut document =
            Document::parse(json!({"swagger": "2.0", "definitions": definitions}).to_string().as_bytes());
        for (item, gvk, kind) in self.lists {
            document.define(format!("{item}List").into(), 1, Some(gvk), None, Schema::list_of(&item, kind));
        }
        document
    }
}
