//! Measures what YAML grows to once its aliases are followed, without building it.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, VariantAccess, Visitor};

const LIMIT: usize = 8 << 20;
/// About what a value costs in memory besides its text.
const VALUE_SIZE: usize = 32;

pub fn check(yaml: &str) -> Result<(), serde_yaml::Error> {
    let size = Cell::new(0);
    // Any other fault is better explained by the reader that knows what it expects.
    let _ = Meter(&size).deserialize(serde_yaml::Deserializer::from_str(yaml));
    match size.get() > LIMIT {
        true => Err(de::Error::custom("its aliases repeat too much; write the values out")),
        false => Ok(()),
    }
}

#[derive(Clone, Copy)]
struct Meter<'a>(&'a Cell<usize>);

impl Meter<'_> {
    fn add<E: de::Error>(self, bytes: usize) -> Result<(), E> {
        self.0.set(self.0.get() + VALUE_SIZE + bytes);
        if self.0.get() > LIMIT { Err(E::custom("too large")) } else { Ok(()) }
    }
}

impl<'de> DeserializeSeed<'de> for Meter<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($visit:ident: $kind:ty),*) => {
        $(fn $visit<E: de::Error>(self, _: $kind) -> Result<(), E> {
            self.add(0)
        })*
    };
}

impl<'de> Visitor<'de> for Meter<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_f64: f64);

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.add(0)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.add(text.len())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(self)?.is_some() {}
        self.add(0)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while entries.next_entry_seed(self, self)?.is_some() {}
        self.add(0)
    }

    fn visit_enum<A: de::EnumAccess<'de>>(self, tagged: A) -> Result<(), A::Error> {
        tagged.variant_seed(self)?.1.newtype_variant_seed(self)
    }
}
