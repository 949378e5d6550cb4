//! Objects to a file, one at a time. Only those that the document reaches are written, numbered as they are met.

use std::io::{self, Write};

use indexmap::IndexSet;
use lopdf::{Dictionary, Object, ObjectId};
use pdf_writer::{Chunk, Dict, Name, Null, Obj, Ref, Settings, Str};

pub struct File<'a> {
    out: &'a mut dyn Write,
    written: usize,
    /// An object's number is its place here, from 1.
    met: IndexSet<ObjectId, rustc_hash::FxBuildHasher>,
    offsets: Vec<usize>,
}

impl<'a> File<'a> {
    pub fn start(out: &'a mut dyn Write) -> io::Result<Self> {
        let mut file = Self { out, written: 0, met: IndexSet::default(), offsets: Vec::new() };
        file.bytes(b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n").map(|()| file)
    }

    fn bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.written += bytes.len();
        self.out.write_all(bytes)
    }

    fn number(&mut self, id: ObjectId) -> Ref {
        Ref::new(self.met.insert_full(id).0 as i32 + 1)
    }

    /// Every object that the trailer leads to and that is there already.
    pub fn document(&mut self, pdf: &lopdf::Document) -> io::Result<()> {
        self.met.extend(pdf.trailer.iter().filter_map(|(_, value)| value.as_reference().ok()));
        let mut next = 0;
        while let Some(id) = self.met.get_index(next).copied() {
            pdf.objects.get(&id).map_or(Ok(()), |object| self.object(id, object))?;
            next += 1;
        }
        Ok(())
    }

    pub fn object(&mut self, id: ObjectId, object: &Object) -> io::Result<()> {
        let (number, mut chunk) =
            (self.number(id), Chunk::with_settings(Settings { pretty: false }));
        self.offsets.resize(self.met.len(), 0);
        self.offsets[number.get() as usize - 1] = self.written;
        match object {
            Object::Stream(stream) => {
                self.entries(&stream.dict, &mut chunk.stream(number, &stream.content))
            }
            _ => self.value(object, chunk.indirect(number)),
        }
        self.bytes(chunk.as_bytes())
    }

    fn entries(&mut self, dictionary: &Dictionary, out: &mut Dict) {
        dictionary
            .iter()
            .filter(|(key, _)| *key != b"Length")
            .for_each(|(key, value)| self.value(value, out.insert(Name(key))));
    }

    fn value(&mut self, object: &Object, out: Obj) {
        match object {
            Object::Boolean(flag) => out.primitive(*flag),
            Object::Integer(whole) => out.primitive(*whole as i32),
            Object::Real(real) => out.primitive(*real),
            Object::Name(name) => out.primitive(Name(name)),
            Object::String(text, _) => out.primitive(Str(text)),
            Object::Reference(id) => out.primitive(self.number(*id)),
            Object::Array(items) => {
                let mut array = out.array();
                items.iter().for_each(|item| self.value(item, array.push()));
            }
            Object::Dictionary(dictionary) => self.entries(dictionary, &mut out.dict()),
            Object::Null | Object::Stream(_) => out.primitive(Null),
        }
    }

    pub fn finish(mut self, trailer: &Dictionary) -> io::Result<()> {
        let (start, size) = (self.written, self.offsets.len() + 1);
        write!(self.out, "xref\n0 {size}\n0000000000 65535 f \n")?;
        self.offsets.iter().try_for_each(|offset| writeln!(self.out, "{offset:010} 00000 n "))?;
        let [root, info] = [b"Root", b"Info"].map(|key| {
            trailer.get(key).and_then(Object::as_reference).map_or(0, |id| self.number(id).get())
        });
        writeln!(
            self.out,
            "trailer\n<</Size {size}/Root {root} 0 R/Info {info} 0 R>>\nstartxref\n{start}\n%%EOF"
        )
    }
}
