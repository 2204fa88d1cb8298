namespace Keel.Tests
{
    static class Repository
    {
        /// <summary>The tests run in target/unity.</summary>
        public static string PathOf(string file) => "../../" + file;
    }
}
