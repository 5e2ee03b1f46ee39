//! Writes the few kinds of protobuf field that OTLP needs.

pub enum Value<'a> {
    Text(&'a str),
    Whole(u64),
    Number(f64),
}

#[derive(Default)]
pub struct Message(pub Vec<u8>);

impl Message {
    fn varint(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
    }

    pub fn whole(&mut self, field: u64, value: u64) {
        self.varint(field << 3);
        self.varint(value);
    }

    pub fn fixed64(&mut self, field: u64, value: u64) {
        self.varint(field << 3 | 1);
        self.0.extend_from_slice(&value.to_le_bytes());
    }

    pub fn bytes(&mut self, field: u64, bytes: &[u8]) {
        self.varint(field << 3 | 2);
        self.varint(bytes.len() as u64);
        self.0.extend_from_slice(bytes);
    }

    pub fn nested(&mut self, field: u64, write: impl FnOnce(&mut Self)) {
        self.varint(field << 3 | 2);
        let start = self.0.len();
        self.0.push(0);
        write(self);
        match self.0.len() - start - 1 {
            short @ ..0x80 => self.0[start] = short as u8,
            long => {
                let mut length = Self::default();
                length.varint(long as u64);
                self.0.splice(start..=start, length.0);
            }
        }
    }

    pub fn attributes(&mut self, field: u64, attributes: &[(&str, Value)]) {
        for (key, value) in attributes {
            self.nested(field, |pair| {
                pair.bytes(1, key.as_bytes());
                pair.nested(2, |any| match *value {
                    Value::Text(text) => any.bytes(1, text.as_bytes()),
                    Value::Whole(whole) => any.whole(3, whole),
                    Value::Number(number) => any.fixed64(4, number.to_bits()),
                });
            });
        }
    }
}
