//! Colours, and how light they look.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color {
    pub red: u8,
    pub green: u8,
    pub blue: u8,
    pub alpha: u8,
}

impl Color {
    pub const BLACK: Self = Self::grey(0);
    pub const WHITE: Self = Self::grey(255);

    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self { red, green, blue, alpha: 255 }
    }

    pub const fn grey(level: u8) -> Self {
        Self::rgb(level, level, level)
    }

    /// Reads a CSS colour: `#1d3557`, `#0008`, `navy`, `rgb(…)`.
    pub fn parse(text: &str) -> Result<Self, String> {
        match text.trim().parse::<svgtypes::Color>() {
            Ok(c) => Ok(Self { red: c.red, green: c.green, blue: c.blue, alpha: c.alpha }),
            Err(_) if text.len() == 6 && text.chars().all(|c| c.is_ascii_hexdigit()) => {
                Err(format!("a colour's code starts with #: \"#{text}\""))
            }
            Err(_) => Err(format!("\"{text}\" is not a colour such as \"#1d3557\" or \"navy\"")),
        }
    }

    /// This colour moved `amount` of the way, 0 to 1, towards `other`.
    pub fn mixed(self, other: Self, amount: f32) -> Self {
        let mix =
            |a: u8, b: u8| (f32::from(a) + (f32::from(b) - f32::from(a)) * amount).round() as u8;
        let (red, green, blue) =
            (mix(self.red, other.red), mix(self.green, other.green), mix(self.blue, other.blue));
        Self { red, green, blue, alpha: self.alpha }
    }

    /// What this colour looks like when painted on `below`.
    pub fn over(self, below: Self) -> Self {
        below.mixed(self, f32::from(self.alpha) / 255.0)
    }

    pub fn faded(self, opacity: f32) -> Self {
        Self { alpha: (f32::from(self.alpha) * opacity).round() as u8, ..self }
    }

    /// The WCAG contrast ratio: 1 for equals, 21 for black on white.
    pub fn contrast(self, other: Self) -> f32 {
        let (a, b) = (self.luminance() + 0.05, other.luminance() + 0.05);
        a.max(b) / a.min(b)
    }

    /// Whether it hardly shows on white paper.
    pub fn is_whitish(self) -> bool {
        self.over(Self::WHITE).contrast(Self::WHITE) < 1.3
    }

    fn luminance(self) -> f32 {
        // A cubic fit to the sRGB curve, which gives the same digits on every system.
        let linear = |channel: u8| {
            let c = f32::from(channel) / 255.0;
            c * (c * (c * 0.305_306 + 0.682_171) + 0.012_523)
        };
        0.2126 * linear(self.red) + 0.7152 * linear(self.green) + 0.0722 * linear(self.blue)
    }

    /// Darkened just enough to reach `contrast` against white paper.
    pub fn legible(self, contrast: f32) -> Self {
        let steps = (0..10u8).map(|step| self.mixed(Self::BLACK, f32::from(step) / 10.0));
        steps.into_iter().find(|c| c.contrast(Self::WHITE) >= contrast).unwrap_or(Self::BLACK)
    }
}

impl std::fmt::Display for Color {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.red, self.green, self.blue)?;
        if self.alpha < 255 { write!(f, "{:02x}", self.alpha) } else { Ok(()) }
    }
}
