//! What a build redoes, and what it leaves alone.

use crate::support::Space;
use crate::support::crd::add_field;

#[test]
fn a_new_field_rewrites_only_its_own_module() {
    let space = Space::with(&["widget.yaml", "gadget.yaml"]);
    space.build();
    space.edit("crds/widget.yaml", add_field("colour"));
    let built = space.build();
    assert_eq!(built.modules_written(), ["widgets/v1"]);
    assert_eq!(built.queries(), [1, 2, 6]);
    space.assert_equals_clean_build();
}
