//! Writes JSON with the SDK's rounding. No text needs escaping.

pub struct Json<'a>(pub &'a mut Vec<u8>);

impl Json<'_> {
    pub fn raw(&mut self, text: &str) -> &mut Self {
        self.0.extend_from_slice(text.as_bytes());
        self
    }

    /// Begins an entry of a list.
    pub fn item(&mut self) -> &mut Self {
        if !matches!(self.0.last(), Some(b'{' | b'[')) {
            self.0.push(b',');
        }
        self
    }

    pub fn key(&mut self, name: &str) -> &mut Self {
        self.item().raw("\"").raw(name).raw("\":")
    }

    pub fn text(&mut self, name: &str, text: &str) {
        self.key(name).raw("\"").raw(text).raw("\"");
    }

    pub fn flag(&mut self, name: &str, flag: bool) {
        self.key(name).raw(if flag { "true" } else { "false" });
    }

    pub fn hex(&mut self, name: &str, id: u128, digits: usize) {
        self.key(name).raw("\"");
        let digit = |place: usize| b"0123456789abcdef"[(id >> (4 * place)) as usize & 15];
        self.0.extend((0..digits).rev().map(digit));
        self.raw("\"");
    }

    pub fn figures(&mut self, figures: &[(&str, f64)]) {
        for &(name, value) in figures {
            self.key(name).number(value);
        }
    }

    /// To a tenth, and below 1 to a thousandth.
    pub fn number(&mut self, value: f64) -> &mut Self {
        let mut scale = if value < 1.0 { 1000 } else { 10 };
        let scaled = (value * scale as f64 + 0.5) as u64;
        self.whole(scaled / scale);
        let mut rest = scaled % scale;
        if rest > 0 {
            self.0.push(b'.');
        }
        while rest > 0 {
            scale /= 10;
            self.0.push(b'0' + (rest / scale) as u8);
            rest %= scale;
        }
        self
    }

    pub fn whole(&mut self, value: u64) -> &mut Self {
        if value >= 10 {
            self.whole(value / 10);
        }
        self.0.push(b'0' + (value % 10) as u8);
        self
    }
}
