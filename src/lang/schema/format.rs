//! The part of Pulumi's schema format that k8sgen uses. The types have the names that they have in Pulumi's source.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use crate::model::Text;

pub type PropertySpecs = BTreeMap<Text, PropertySpec>;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PackageSpec {
    pub name: String,
    pub version: String,
    pub description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub license: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repository: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub homepage: Option<String>,
    pub attribution: &'static str,
    /// The first part of every token, which names the provider and not this package.
    pub allowed_package_names: [&'static str; 1],
    pub language: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config: Option<ConfigSpec>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider: Option<ResourceSpec>,
    pub resources: BTreeMap<String, ResourceSpec>,
    pub types: BTreeMap<String, ComplexTypeSpec>,
}

#[derive(Serialize)]
pub struct ConfigSpec {
    pub variables: PropertySpecs,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ResourceSpec {
    #[serde(flatten)]
    pub outputs: ObjectTypeSpec,
    pub input_properties: PropertySpecs,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required_inputs: Vec<Text>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<AliasSpec>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprecation_message: Option<Text>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_component: bool,
}

#[derive(Serialize)]
pub struct AliasSpec {
    pub r#type: String,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum ComplexTypeSpec {
    Object(ObjectTypeSpec),
    Enum { r#type: &'static str, r#enum: Vec<EnumValueSpec> },
}

#[derive(Default, Serialize)]
#[serde(tag = "type", rename = "object", rename_all = "camelCase")]
pub struct ObjectTypeSpec {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    pub properties: PropertySpecs,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<Text>,
    /// Whether the type's code comes from elsewhere, and is not generated.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_overlay: bool,
}

#[derive(Serialize)]
pub struct EnumValueSpec {
    pub name: String,
    pub value: Value,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PropertySpec {
    #[serde(flatten)]
    pub ty: TypeSpec,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#const: Option<Text>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub secret: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprecation_message: Option<&'static str>,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub default_info: Value,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub language: Value,
}

impl PropertySpec {
    pub fn new(ty: TypeSpec, description: impl Into<String>) -> Self {
        let description = description.into();
        Self {
            ty,
            description,
            r#const: None,
            secret: false,
            deprecation_message: None,
            default_info: Value::Null,
            language: Value::Null,
        }
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum TypeSpec {
    Boolean,
    Integer,
    Number,
    String,
    Array {
        items: Box<TypeSpec>,
    },
    Object {
        additional_properties: Box<TypeSpec>,
    },
    #[serde(untagged)]
    Union {
        one_of: Vec<TypeSpec>,
    },
    #[serde(untagged)]
    Reference {
        #[serde(rename = "$ref")]
        target: String,
    },
}

impl TypeSpec {
    pub fn any() -> Self {
        Self::Reference { target: "pulumi.json#/Any".into() }
    }

    pub fn asset() -> Self {
        Self::Reference { target: "pulumi.json#/Asset".into() }
    }

    pub fn named(token: &str) -> Self {
        Self::Reference { target: format!("#/types/{token}") }
    }

    pub fn list(self) -> Self {
        Self::Array { items: Box::new(self) }
    }

    pub fn map(self) -> Self {
        Self::Object { additional_properties: Box::new(self) }
    }
}
