using System;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    public sealed unsafe partial class World
    {
        public CharacterId CreateCharacter(KeelCharacterDef def)
        {
            CharacterId character;
            Check(keel_character_create(Id, &def, &character));
            return character;
        }

        public void Destroy(CharacterId character) => Check(keel_character_destroy(Id, character));

        public KeelCharacterDef Get(CharacterId character)
        {
            KeelCharacterDef def = KeelCharacterDef.Default;
            Check(keel_character_get(Id, character, &def));
            return def;
        }

        public void Set(CharacterId character, KeelCharacterDef def) => Check(keel_character_set(Id, character, &def));

        /// <summary>Crouches or stands up. Returns false, and changes nothing, if there is no room.</summary>
        public bool Resize(CharacterId character, float height)
        {
            uint fits;
            Check(keel_character_resize(Id, character, height, &fits));
            return fits != 0;
        }

        public KeelCharacterState Move(KeelCharacterMove move, float dt)
        {
            KeelCharacterState state;
            Move(new ReadOnlySpan<KeelCharacterMove>(&move, 1), new Span<KeelCharacterState>(&state, 1), dt);
            return state;
        }

        public void Move(ReadOnlySpan<KeelCharacterMove> moves, Span<KeelCharacterState> states, float dt)
        {
            fixed (KeelCharacterMove* pinnedMoves = &Start(moves))
            fixed (KeelCharacterState* pinnedStates = states)
            {
                KeelArray moveArray = ToRead(pinnedMoves, moves.Length);
                KeelBuffer stateBuffer = ToWrite(pinnedStates, states.Length);
                Check(keel_character_move(Id, &moveArray, dt, &stateBuffer));
            }
        }

        public KeelCharacterState GetState(CharacterId character)
        {
            KeelCharacterState state;
            GetStates(new ReadOnlySpan<CharacterId>(&character, 1), new Span<KeelCharacterState>(&state, 1));
            return state;
        }

        public void GetStates(ReadOnlySpan<CharacterId> characters, Span<KeelCharacterState> states)
        {
            fixed (CharacterId* pinnedCharacters = &Start(characters))
            fixed (KeelCharacterState* pinnedStates = states)
            {
                KeelArray characterArray = ToRead(pinnedCharacters, characters.Length);
                KeelBuffer stateBuffer = ToWrite(pinnedStates, states.Length);
                Check(keel_character_get_states(Id, &characterArray, &stateBuffer));
            }
        }

        /// <summary>Lists what a character's last move ran into or stood on.</summary>
        public int GetHits(CharacterId character, Span<KeelHit> hits)
        {
            uint count;
            fixed (KeelHit* pinned = hits)
            {
                KeelBuffer buffer = ToWrite(pinned, hits.Length);
                Check(keel_character_get_hits(Id, character, &buffer, &count));
            }
            return Count(count);
        }
    }
}
