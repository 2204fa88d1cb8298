namespace Keel.Editor
{
    /// <summary>One line of a script that must change.</summary>
    sealed class ScriptChange
    {
        public string path;
        /// <summary>From 1.</summary>
        public int line;
        /// <summary>What it becomes, or null if a person must decide.</summary>
        public string text;
        /// <summary>Whether the text is a new line, after this one.</summary>
        public bool isAdded;
        public string advice;

        public override string ToString() =>
            $"{path}:{line}: {(text is null ? advice : isAdded ? "add " + text.Trim() : "write " + text.Trim())}";
    }
}
