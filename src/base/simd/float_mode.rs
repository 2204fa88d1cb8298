//! Shields results from the calling thread's rounding, flush-to-zero and trap settings.

/// While one lives, this thread rounds to nearest, keeps denormals and traps nothing.
pub(crate) struct StandardFloats {
    saved: Option<control::Word>,
}

impl StandardFloats {
    #[inline]
    pub fn enter() -> Self {
        let word = control::read();
        let saved = (!control::is_standard(word)).then_some(word);
        if saved.is_some() {
            control::write(control::STANDARD);
        }
        Self { saved }
    }
}

impl Drop for StandardFloats {
    #[inline]
    fn drop(&mut self) {
        if let Some(word) = self.saved {
            control::write(word);
        }
    }
}

#[cfg(all(target_arch = "x86_64", not(miri)))]
mod control {
    use core::arch::asm;

    pub type Word = u32;
    pub const STANDARD: Word = 0x1F80;
    const STICKY_FLAGS: Word = 0x3F;

    pub fn is_standard(word: Word) -> bool {
        word & !STICKY_FLAGS == STANDARD
    }

    #[inline]
    pub fn read() -> Word {
        let mut word = 0;
        // SAFETY: stores MXCSR into a local.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut word, options(nostack, preserves_flags)) };
        word
    }

    pub fn write(word: Word) {
        // SAFETY: the word is the mode that Rust assumes, or the caller's own on the way back to it.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const word, options(nostack)) };
    }
}

#[cfg(all(target_arch = "aarch64", not(miri)))]
mod control {
    use core::arch::asm;

    pub type Word = u64;
    pub const STANDARD: Word = 0;

    pub fn is_standard(word: Word) -> bool {
        word == STANDARD
    }

    #[inline]
    pub fn read() -> Word {
        let word;
        // SAFETY: reads FPCR.
        unsafe { asm!("mrs {}, fpcr", out(reg) word, options(nostack, preserves_flags)) };
        word
    }

    pub fn write(word: Word) {
        // SAFETY: the word is the mode that Rust assumes, or the caller's own on the way back to it.
        unsafe { asm!("msr fpcr, {}", in(reg) word, options(nostack)) };
    }
}

/// WebAssembly has one mode only.
#[cfg(any(miri, not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
mod control {
    pub type Word = u32;
    pub const STANDARD: Word = 0;

    pub fn is_standard(_: Word) -> bool {
        true
    }

    pub fn read() -> Word {
        STANDARD
    }

    pub fn write(_: Word) {}
}
