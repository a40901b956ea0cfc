//! A lazy Python iterable as one input, fetched slice by slice.
//!
//! The caller's own thread fetches, since a generator may hold what only that thread can use.

use std::sync::mpsc::{Receiver, SyncSender, TrySendError, sync_channel};

use pyo3::prelude::*;
use pyo3::types::PyIterator;

use super::inputs;
use crate::error::Result;
use crate::input::{Chunks, Context, Input};

/// The slices that Python has yet to hand over.
pub struct Supply {
    slices: Py<PyIterator>,
    /// Dropped after the last slice, which ends the input.
    sender: Option<SyncSender<Box<dyn Input>>>,
    fetched: Option<Box<dyn Input>>,
}

impl Supply {
    /// Makes the last of `inputs` go on through `slices`.
    pub fn continuing(inputs: &mut Vec<Box<dyn Input>>, slices: Py<PyIterator>) -> Option<Self> {
        let (first, (sender, rest)) = (inputs.pop()?, sync_channel(1));
        inputs.push(Box::new(Continued { first, rest }));
        Some(Self {
            slices,
            sender: Some(sender),
            fetched: None,
        })
    }

    /// Hands over a slice if there is room for it. Returns whether any is left.
    pub fn top_up(&mut self, py: Python<'_>) -> PyResult<bool> {
        let Some(sender) = &self.sender else {
            return Ok(false);
        };
        if self.fetched.is_none() {
            let next = self.slices.bind(py).clone().next().transpose()?;
            let take = |slice: Bound<'_, PyAny>| slice.cast::<inputs::Input>()?.get().take();
            self.fetched = next.map(take).transpose()?;
        }
        match self.fetched.take().map(|slice| sender.try_send(slice)) {
            Some(Ok(())) => {}
            Some(Err(TrySendError::Full(slice))) => self.fetched = Some(slice),
            Some(Err(TrySendError::Disconnected(_))) | None => self.sender = None,
        }
        Ok(self.sender.is_some())
    }
}

struct Continued {
    first: Box<dyn Input>,
    rest: Receiver<Box<dyn Input>>,
}

impl Input for Continued {
    fn name(&self) -> &str {
        self.first.name()
    }

    fn chunks(self: Box<Self>, context: &Context) -> Result<Chunks> {
        let (slices, context) = (
            std::iter::once(self.first).chain(self.rest),
            context.clone(),
        );
        Ok(Box::new(slices.flat_map(move |slice| {
            let failed = |error| Box::new(std::iter::once(Err(error))) as Chunks;
            slice.chunks(&context).unwrap_or_else(failed)
        })))
    }
}
