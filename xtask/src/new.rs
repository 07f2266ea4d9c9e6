//! `cargo xtask new`: a solution file and its sample folder, both or neither.

mod companion;
mod listen;
mod name;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anstream::println;
use anyhow::{Context, Result, ensure};
use fs_err as fs;

use crate::project::Project;
use crate::samples::Settings;
use companion::Problem;
use name::Name;

const TEMPLATE: &str = include_str!("new/template.rs");

/// Start a solution, empty or from Competitive Companion
#[derive(clap::Args)]
pub struct Arguments {
    /// The name of the binary and of its sample folder
    name: String,
    /// Read Competitive Companion's JSON from a file
    #[arg(long, value_name = "FILE", conflicts_with = "listen")]
    from: Option<PathBuf>,
    /// Take one problem from Competitive Companion, on 127.0.0.1 [default: 4244]
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "4244")]
    listen: Option<u16>,
}

pub fn main(project: &Project, arguments: &Arguments) -> Result<ExitCode> {
    let name = Name::parse(&arguments.name)?;
    let source = project.root().join(format!("src/bin/{name}.rs"));
    let folder = project.root().join(format!("samples/{name}"));
    for path in [&source, &source.with_extension(""), &folder] {
        ensure!(
            path.symlink_metadata().is_err(),
            "{} already exists: choose another name",
            project.relative(path).display()
        );
    }
    let problem = match (&arguments.from, arguments.listen) {
        (Some(path), _) => Problem::read(fs::File::open(path)?)
            .with_context(|| format!("cannot import {}", path.display()))?,
        (_, Some(port)) => listen::receive(port)?,
        _ => Problem::default(),
    };
    create(&name, &problem, &source, &folder)?;

    println!("Created src/bin/{name}.rs and samples/{name}/.");
    match problem.samples.len() {
        0 => println!("Save a sample there as 1.in and 1.out, write the solution, then:"),
        count => println!("Samples saved: {count}. Write the solution, then:"),
    }
    println!("  cargo run --bin {name} < samples/{name}/1.in");
    println!("  cargo test {name}");
    println!("  cargo xtask judge {name}");
    println!("  cargo xtask bundle {name}");
    Ok(ExitCode::SUCCESS)
}

/// Every step refuses to overwrite, and a failure removes what the earlier steps made.
fn create(name: &Name, problem: &Problem, source: &Path, folder: &Path) -> Result<()> {
    for parent in [source, folder].into_iter().filter_map(Path::parent) {
        fs::create_dir_all(parent)?;
    }
    fs::create_dir(folder)?;
    let fill = || -> Result<()> {
        fs::write(
            folder.join(Settings::FILE),
            toml::to_string(&problem.settings)?,
        )?;
        for (number, sample) in (1..).zip(&problem.samples) {
            fs::write(folder.join(format!("{number}.in")), &sample.input)?;
            fs::write(folder.join(format!("{number}.out")), &sample.output)?;
        }
        let text = header(name, &problem.settings) + TEMPLATE;
        let written = fs::File::create_new(source)?.write_all(text.as_bytes());
        Ok(written.inspect_err(|_| drop(fs::remove_file(source)))?)
    };
    fill().inspect_err(|_| drop(fs::remove_dir_all(folder)))
}

/// Line comments, which only a line break could end; rustc also refuses bidirectional overrides.
fn header(name: &Name, settings: &Settings) -> String {
    let is_gap = |c: char| {
        c.is_control()
            || c.is_whitespace()
            || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    let line = |text: &str| {
        let words: Vec<&str> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
        format!("//! {}\n", words.join(" "))
    };
    let mut header = line(settings.title.as_deref().unwrap_or(&name.to_string()));
    if let Some(url) = &settings.url {
        header += &format!("//!\n{}", line(url));
    }
    header + "\n"
}
