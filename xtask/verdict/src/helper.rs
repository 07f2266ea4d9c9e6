//! A helper program for a problem: its checker, interactor, generator or brute force.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};

use crate::compiler::{Inputs, Record, program_in};
use crate::report::section;
use crate::runner::{self, Environment, ExitReason, Limits, Process, Run};
use crate::{Bytes, Compiler, display_path, hash, progress};

const LIMITS: Limits = Limits {
    time: Duration::from_secs(10),
    memory: Bytes::mib(2048),
    stack: Bytes::mib(2048),
    output: Bytes::mib(64),
};

/// Runs the script in its arguments. An exception would exit with 1, which testlib reads as WA, or
/// in a thread even with 0.
const PYTHON_START: &str = "\
import os, sys, threading
def fail(*error):
    sys.__excepthook__(*error)
    sys.stderr.flush()
    os._exit(3)
sys.excepthook = fail
threading.excepthook = lambda error: error[0] is SystemExit or fail(*error[:3])
del sys.argv[0]
sys.path[0] = os.path.dirname(sys.argv[0])
main = sys.modules['__main__'] = type(sys)('__main__')
main.__file__ = sys.argv[0]
exec(compile(open(main.__file__, 'rb').read(), main.__file__, 'exec'), vars(main))";

/// Compiles the script in its arguments, and names the interpreter behind any launcher.
const PYTHON_CHECK: &str = "\
import os, sys
compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
sys.stdout.buffer.write(os.fsencode(sys.executable))";

#[derive(Clone)]
pub struct Helper {
    name: String,
    program: PathBuf,
    arguments: Vec<OsString>,
}

impl Helper {
    pub const EXTENSIONS: [&str; 4] = ["rs", "py", "cpp", "cc"];

    pub fn build(source: &Path, compiler: &Compiler) -> Result<Self> {
        let (name, source) = (display_path(source), &path::absolute(source)?);
        ensure!(source.is_file(), "{name} does not exist");
        let _activity = progress::start(format!("building {name}"));
        let mut arguments = Vec::new();
        let program = match source.extension().and_then(|extension| extension.to_str()) {
            Some("rs") => compiler.with_crates(source, &[], false).map(|(program, _)| program),
            Some("cpp" | "cc") => build_cpp(source, compiler),
            Some("py") => {
                arguments.extend(["-B", "-Xutf8", "-c", PYTHON_START].map(OsString::from));
                arguments.push(source.into());
                let python = if cfg!(windows) { "python" } else { "python3" };
                let mut check = Command::new(python);
                output_of(check.args(["-Xutf8", "-c", PYTHON_CHECK]).arg(source)).map(PathBuf::from)
            }
            _ => bail!("{name} is not a .rs, .py, .cpp or .cc file"),
        };
        // The error becomes plain text, so that it is not reported as a CE of the solution.
        let program = program.map_err(|error| anyhow!("{name} does not compile: {error:#}"))?;
        Ok(Self { name, program, arguments })
    }

    pub fn process(&self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Process {
        let given = arguments.into_iter().map(Into::into);
        Process {
            program: self.program.clone(),
            arguments: self.arguments.iter().cloned().chain(given).collect(),
            environment: Environment::Helper,
            limits: LIMITS,
        }
    }

    /// The error for a run of this helper that went wrong.
    pub fn failure(&self, run: &Run) -> Error {
        let cause = match &run.exit_reason {
            ExitReason::OverTime => {
                format!("it did not finish within {} s", run.time.as_secs())
            }
            ExitReason::OverOutput => {
                format!("it wrote more than {} MiB", LIMITS.output.in_mib())
            }
            exit_reason => exit_reason.to_string(),
        };
        anyhow!("{} failed: {cause}{}", self.name, section("stderr", &run.stderr))
    }
}

/// On Windows, g++ cannot open a path with characters outside the code page. So it gets relative
/// paths, which omit the folders above the project.
fn build_cpp(source: &Path, compiler: &Compiler) -> Result<PathBuf> {
    let (cxx, folder) = (program_in("CXX")?.unwrap_or("g++".into()), source.with_file_name(""));
    let built = compiler.cached(hash(source), hash(&cxx), |program| {
        let mut command = Command::new(&cxx);
        command.env("TMPDIR", compiler.scratch());
        command.current_dir(&folder).args(["-std=c++17", "-O2", "-MMD", "-I."]);
        command.arg(Path::new(".").join(source.strip_prefix(&folder)?)).arg("-o");
        if cfg!(windows) {
            command.arg(pathdiff::diff_paths(program, &folder).unwrap_or(program.into()));
            command.arg(format!("-Wl,--stack,{}", runner::max_stack().0));
        } else {
            command.arg(program);
        }
        output_of(&mut command)?;
        let inputs = Inputs::read(&program.with_extension("d"), &folder)?;
        Ok(Record { inputs, warnings: Vec::new() })
    });
    built.map(|(program, _)| program)
}

fn output_of(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {name}"))?;
    ensure!(
        output.status.success(),
        "{name} failed\n{}",
        String::from_utf8_lossy(&output.stderr).trim_end()
    );
    Ok(String::from_utf8_lossy(&output.stdout).into())
}
