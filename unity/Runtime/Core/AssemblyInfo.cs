[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("Keel.Unity")]
