using System;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    public sealed unsafe partial class World
    {
        static readonly Mapper CharacterGetStates = keel_character_get_states;
        static readonly Lister<CharacterId> CharacterGetHits = keel_character_get_hits;
        static readonly Lister WorldGetCharacters = keel_world_get_characters;

        public CharacterId CreateCharacter(KeelCharacterDef def)
        {
            CharacterId character;
            Check(keel_character_create(Id, &def, &character));
            return character;
        }

        /// <summary>Removes a character with its body and collider, which cannot be removed on their own.</summary>
        public void Destroy(CharacterId character) => Check(keel_character_destroy(Id, character));

        public KeelCharacterDef Get(CharacterId character)
        {
            KeelCharacterDef def = KeelCharacterDef.Default;
            Check(keel_character_get(Id, character, &def));
            return def;
        }

        public void Set(CharacterId character, KeelCharacterDef def) => Check(keel_character_set(Id, character, &def));

        public int GetCharacters(Span<CharacterId> characters) => List(WorldGetCharacters, characters);

        /// <summary>Crouches or stands up. Returns false, and changes nothing, if there is no room.</summary>
        public bool TryResize(CharacterId character, float height)
        {
            uint fits;
            Check(keel_character_resize(Id, character, height, &fits));
            return fits != 0;
        }

        public KeelCharacterState Move(KeelCharacterMove move, float dt)
        {
            KeelCharacterState state;
            Move(new ReadOnlySpan<KeelCharacterMove>(&move, 1), dt, new Span<KeelCharacterState>(&state, 1));
            return state;
        }

        public void Move(ReadOnlySpan<KeelCharacterMove> moves, float dt, Span<KeelCharacterState> states)
        {
            fixed (KeelCharacterMove* pinnedMoves = &Start(moves))
            fixed (KeelCharacterState* pinnedStates = states)
            {
                KeelArray moveArray = ToRead(pinnedMoves, moves.Length);
                KeelBuffer stateBuffer = ToWrite(pinnedStates, states.Length);
                Check(keel_character_move(Id, &moveArray, dt, &stateBuffer));
            }
        }

        public KeelCharacterState GetState(CharacterId character) =>
            MapOne<CharacterId, KeelCharacterState>(CharacterGetStates, character);

        public void GetStates(ReadOnlySpan<CharacterId> characters, Span<KeelCharacterState> states) =>
            Map(CharacterGetStates, characters, states);

        /// <summary>Lists what a character's last move ran into or stood on.</summary>
        public int GetHits(CharacterId character, Span<KeelHit> hits) => List(CharacterGetHits, character, hits);
    }
}
