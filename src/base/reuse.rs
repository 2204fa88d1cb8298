//! Copies that keep the buffers of what they overwrite, so that a warm snapshot allocates nothing.

/// Implements `Clone` with a `clone_from` that goes field by field, which the derived one does not.
///
/// Every field must be named. Those after `seldom` are compared first, and left alone if they are equal: it suits
/// trees, whose copies always allocate. Those after `shared` are optional references, compared by `same`.
macro_rules! clone_by_field {
    ($name:ty { $($field:ident),* } $(seldom { $($seldom:ident),* })? $(shared { $($shared:ident: $same:path),* })?) => {
        impl Clone for $name {
            fn clone(&self) -> Self {
                Self {
                    $($field: Clone::clone(&self.$field),)*
                    $($($seldom: self.$seldom.clone(),)*)?
                    $($($shared: self.$shared.clone(),)*)?
                }
            }

            #[inline]
            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
                $($(if self.$seldom != source.$seldom {
                    self.$seldom.clone_from(&source.$seldom);
                })*)?
                $($(if !matches!((&self.$shared, &source.$shared), (Some(old), Some(new)) if $same(old, new)) {
                    self.$shared.clone_from(&source.$shared);
                })*)?
            }
        }
    };
}
pub(crate) use clone_by_field;
