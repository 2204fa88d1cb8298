[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("Keel.Editor")]
[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("Keel.Tests")]
