using System;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    /// <summary>Records a world, and saves the replay as a web page.</summary>
    public sealed unsafe class Recorder : Resource
    {
        public Recorder() : this(KeelRecorderDef.Default) { }

        public Recorder(KeelRecorderDef def) : base((ulong)Create(def)) { }

        public Recorder(KeelRecorderDef def, string title) : base((ulong)Create(def, title)) { }

        public RecorderId Id => (RecorderId)Handle;

        static RecorderId Create(KeelRecorderDef def)
        {
            RecorderId id;
            Interop.Check(keel_recorder_create(&def, &id));
            return id;
        }

        static RecorderId Create(KeelRecorderDef def, string title)
        {
            fixed (byte* text = Utf8(title, nameof(title)))
            {
                def.title = text;
                return Create(def);
            }
        }

        private protected override KeelStatus Free() => keel_recorder_destroy(Id);

        /// <summary>Adds a frame that shows the world as it is now.</summary>
        public void Record(World world)
        {
            Check(keel_recorder_record(Id, NotNull(world, nameof(world)).Id));
            GC.KeepAlive(world);
        }

        public void NameBody(BodyId body, string name)
        {
            fixed (byte* text = Utf8(name, nameof(name))) Check(keel_recorder_name_body(Id, body, text));
        }

        public void Save(string path)
        {
            fixed (byte* text = Utf8(path, nameof(path))) Check(keel_recorder_save(Id, text));
        }
    }
}
