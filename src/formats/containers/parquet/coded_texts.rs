//! A column of texts that a row group stores as positions in a dictionary, as it usually does hosts and states.
//!
//! The parquet crate would give each row a counted reference to its text. Here it gets a dictionary of the numbers 0,
//! 1, 2 and so on in place of the real one, and so decodes the positions themselves.

use std::collections::VecDeque;

use csv::{ByteRecord, StringRecord};
use parquet::basic::{Encoding, Type as PhysicalType};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::Int32Type;
use parquet::errors::Result;
use parquet::schema::types::{ColumnDescriptor, Type};

pub struct CodedTexts {
    /// The dictionary, and then an empty text for nulls.
    pub texts: StringRecord,
    pub codes: ColumnReaderImpl<Int32Type>,
}

impl CodedTexts {
    /// `None` unless every page uses the dictionary. A writer gives it up when it grows too large.
    pub fn open(column: &ColumnDescriptor, mut pages: Box<dyn PageReader>) -> Result<Option<Self>> {
        let Some(Page::DictionaryPage { buf, num_values, encoding, is_sorted }) = pages.get_next_page()? else {
            return Ok(None);
        };
        let Some(texts) = texts_in(&buf, num_values) else { return Ok(None) };
        let buf = Vec::from_iter((0..num_values).flat_map(u32::to_le_bytes)).into();
        let mut held = VecDeque::from([Page::DictionaryPage { buf, num_values, encoding, is_sorted }]);
        while let Some(page) = pages.get_next_page()? {
            let is_coded = matches!(page.encoding(), Encoding::RLE_DICTIONARY | Encoding::PLAIN_DICTIONARY);
            if !(is_coded && page.is_data_page()) {
                return Ok(None);
            }
            held.push_back(page);
        }
        let whole = Type::primitive_type_builder(column.name(), PhysicalType::INT32).build()?;
        let of_codes = ColumnDescriptor::new(whole.into(), column.max_def_level(), 0, column.path().clone());
        Ok(Some(Self { texts, codes: ColumnReaderImpl::new(of_codes.into(), Box::new(HeldPages(held))) }))
    }
}

/// Each text follows four bytes that give its length.
fn texts_in(mut page: &[u8], count: u32) -> Option<StringRecord> {
    let mut texts = ByteRecord::with_capacity(page.len(), page.len().min(count as usize) + 1);
    for _ in 0..count {
        let (&length, rest) = page.split_first_chunk()?;
        let (text, rest) = rest.split_at_checked(u32::from_le_bytes(length) as usize)?;
        texts.push_field(text);
        page = rest;
    }
    texts.push_field(b"");
    StringRecord::from_byte_record(texts).ok()
}

struct HeldPages(VecDeque<Page>);

impl Iterator for HeldPages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.pop_front().map(Ok)
    }
}

impl PageReader for HeldPages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        self.next().transpose()
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        let about = |page: &Page| PageMetadata { num_rows: None, num_levels: None, is_dict: page.is_dictionary_page() };
        Ok(self.0.front().map(about))
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.get_next_page().map(drop)
    }
}
