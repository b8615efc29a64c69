//! Reads `Chart.yaml`.

use super::{at_node, yaml_documents};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::Text;
use crate::schema::tree::Node;

#[derive(Default)]
pub struct Metadata {
    pub name: Text,
    pub version: Text,
    pub description: Option<Text>,
    /// A library has only named templates, which run with the values of the chart that includes them.
    pub(super) is_library: bool,
    pub dependencies: Vec<Dependency>,
}

pub struct Dependency {
    pub name: Text,
    /// The key under which its values lie: its alias, or else its name.
    pub key: Text,
    /// The dotted paths of the values that turn it on or off.
    pub switches: Vec<String>,
    /// The names of the subchart's `exports` whose keys become the parent's own.
    pub imported_exports: Vec<String>,
    /// The dotted paths of the parent at which other values of the subchart appear.
    pub import_targets: Vec<String>,
}

impl Metadata {
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        let documents = yaml_documents(text)?;
        let root = documents.first();
        let Some((root, name)) = root.zip(root.and_then(|root| root.text_of("name")).filter(|name| !name.is_empty()))
        else {
            let error = Diagnostic::error(Code::InvalidSchema, "the chart has no `name`").help("add one");
            return Err(root.into_iter().fold(error, |error, root| at_node(error, text, root)));
        };
        Ok(Self {
            name: name.into(),
            version: root.text_of("version").unwrap_or_default().into(),
            description: root.text_of("description").map(|text| text.trim().into()),
            is_library: root.text_of("type") == Some("library"),
            dependencies: dependencies(root),
        })
    }

    /// Adds the dependencies of a `requirements.yaml`.
    pub fn add_requirements(&mut self, text: &str) -> Result<(), Diagnostic> {
        self.dependencies.extend(yaml_documents(text)?.iter().flat_map(dependencies));
        Ok(())
    }
}

fn dependencies(root: &Node) -> Vec<Dependency> {
    items(root, "dependencies").filter_map(dependency).collect()
}

fn dependency(node: &Node) -> Option<Dependency> {
    let name = node.text_of("name")?;
    let conditions = node.text_of("condition").unwrap_or_default().split(',').map(|path| path.trim().to_owned());
    let tags = items(node, "tags").filter_map(Node::text).map(|tag| format!("tags.{tag}"));
    let imports = || items(node, "import-values");
    Some(Dependency {
        name: name.into(),
        key: node.text_of("alias").filter(|alias| !alias.is_empty()).unwrap_or(name).into(),
        switches: conditions.filter(|path| !path.is_empty()).chain(tags).collect(),
        imported_exports: imports().filter_map(Node::text).map(str::to_owned).collect(),
        import_targets: imports().filter_map(|import| import.text_of("parent")).map(str::to_owned).collect(),
    })
}

fn items<'a, 'text>(node: &'a Node<'text>, key: &str) -> impl Iterator<Item = &'a Node<'text>> + use<'a, 'text> {
    node.get(key).and_then(Node::items).unwrap_or_default().iter()
}
