[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("Keel.Tests")]
