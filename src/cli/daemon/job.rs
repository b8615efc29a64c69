//! What a command line asks of a daemon.

use std::path::{Path, PathBuf};

use crate::build::Options;
use crate::cache::canonical;
use crate::cli::args::ProjectArgs;
use crate::cli::watch;
use crate::config::{FILE_NAME, Source};
use crate::daemon::{Home, Launch};
use crate::diagnostic::Diagnostic;
use crate::digest::Digest;

pub struct Job {
    pub home: Home,
    /// Equal for two command lines that ask for the same work.
    pub work: String,
    /// The project's own, unless arguments are relative to the working folder.
    folder: PathBuf,
}

impl Job {
    pub fn of(args: &ProjectArgs, options: Options) -> Result<Self, Diagnostic> {
        let ProjectArgs { sources, package, place, .. } = args;
        let home = Home::of(&if sources.is_empty() { place.config_file()? } else { FILE_NAME.into() })?;
        let has_paths = [&package.out, &place.config, &place.cache_dir].iter().any(|path| path.is_some());
        let folder = if has_paths { canonical(Path::new(".")) } else { home.project.clone() };
        let work = Digest::of(&format!("{:?}", (&folder, args, options, std::env::var_os("KUBECONFIG"))));
        Ok(Self { home, work: work.to_string(), folder })
    }

    /// Refuses now, where someone reads it, what would keep a daemon from ever building.
    pub fn checked(args: &watch::Args) -> Result<Self, Vec<Diagnostic>> {
        let packages = args.project.project()?.config.packages;
        if packages.iter().any(|package| package.sources.contains(&Source::Stdin)) {
            let error = Diagnostic::error("a daemon has no standard input to read");
            return Err(error.help("save the schemas in a file, and name that").into());
        }
        Ok(Self::of(&args.project, args.flags.options())?)
    }

    /// With the arguments that follow `daemon VERB` in this process. Only flags can come before those two.
    pub fn launch(&self) -> Launch {
        let mut args = std::env::args_os().skip(1);
        args.by_ref().filter(|arg| !arg.as_encoded_bytes().starts_with(b"-")).nth(1);
        Launch::new(&self.folder, args.filter(|arg| arg != "--json").collect())
    }
}
