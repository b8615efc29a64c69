//! The step in an SDK's version that its changes call for, by the rules of Semantic Versioning.

use semver::Version;
use serde::Serialize;

use super::Diff;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Bump {
    None,
    Patch,
    Minor,
    Major,
}

/// What the release after `base` must be.
pub struct Release {
    pub base: Version,
    pub bump: Bump,
    /// The lowest version that will do.
    pub least: Version,
}

impl Release {
    /// Before 1.0.0 each step is one smaller, as the ranges of npm and Cargo take it.
    pub fn after(base: Version, diff: &Diff) -> Self {
        let is_stable = base.major > 0;
        let bump = match (diff.breaks(), diff.changes.is_empty()) {
            (true, _) if is_stable => Bump::Major,
            (true, _) => Bump::Minor,
            (false, false) if is_stable => Bump::Minor,
            (false, true) if diff.descriptions == 0 => Bump::None,
            (false, _) => Bump::Patch,
        };
        Self { least: bumped(&base, bump), base, bump }
    }

    /// A prerelease counts as the release that it leads to, if it comes after the base.
    pub fn is_met_by(&self, version: &Version) -> bool {
        let numbers = |version: &Version| (version.major, version.minor, version.patch);
        let is_later = version.cmp_precedence(&self.base).is_gt();
        numbers(version) >= numbers(&self.least) && (is_later || self.bump == Bump::None)
    }
}

/// A prerelease has taken a step already, so `2.0.0` follows `2.0.0-rc.1` whatever has changed.
fn bumped(base: &Version, bump: Bump) -> Version {
    let &Version { major, minor, patch, .. } = base;
    let next = |number: u64, is_round: bool| number.saturating_add(u64::from(base.pre.is_empty() || !is_round));
    match bump {
        Bump::None => base.clone(),
        Bump::Patch => Version::new(major, minor, next(patch, true)),
        Bump::Minor => Version::new(major, next(minor, patch == 0), 0),
        Bump::Major => Version::new(next(major, minor == 0 && patch == 0), 0, 0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prerelease_has_taken_its_step() {
        let after = |base: &str| {
            [Bump::Patch, Bump::Minor, Bump::Major].map(|bump| bumped(&base.parse().unwrap(), bump).to_string())
        };
        assert_eq!(after("1.2.3"), ["1.2.4", "1.3.0", "2.0.0"]);
        assert_eq!(after("1.2.0-rc.1"), ["1.2.0", "1.2.0", "2.0.0"]);
        assert_eq!(after("2.0.0-rc.1"), ["2.0.0"; 3]);
    }

    #[test]
    fn changes_since_a_prerelease_call_for_a_later_one() {
        let base: Version = "2.0.0-rc.2".parse().unwrap();
        let release = Release { least: bumped(&base, Bump::Major), base, bump: Bump::Major };
        let versions = ["2.0.0-rc.1", "2.0.0-rc.2", "2.0.0-rc.2+b", "2.0.0-rc.10", "2.0.0"];
        assert_eq!(versions.map(|text| release.is_met_by(&text.parse().unwrap())), [false, false, false, true, true]);
    }
}
