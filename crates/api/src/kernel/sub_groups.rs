//! `clGetKernelSubGroupInfo`.

use super::Kernel;
use crate::fault::{Result, require};
use crate::info::Info;
use crate::parameters::Question;
use crate::{Address, Call, Handle, cl};
use clport_ir::sub_group::USUAL_SIZE;

const WORD: u64 = size_of::<u64>() as u64;

impl Call<'_> {
    pub(crate) async fn sub_group_info(
        &mut self,
        [kernel, device]: [Handle; 2],
        [name, input_bytes, input]: [u64; 3],
        [room, value, size]: [u64; 3],
    ) -> Result<()> {
        let signature = &self.get::<Kernel>(kernel)?.signature;
        let (required, most_items) =
            (signature.required_sub_group_size, self.most_items(signature));
        if device != 0 {
            self.check_device(device).await?;
        }
        let question = Question { name: name as u32, room, value, size };
        let full = u64::from(required.unwrap_or(USUAL_SIZE));
        let info = match question.name {
            cl::KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE => {
                self.product_of_input(input_bytes, input).map(|_| full.into())?
            }
            cl::KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE => {
                self.product_of_input(input_bytes, input)?.div_ceil(full).into()
            }
            cl::KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT => {
                let items = self.product_of_input(input_bytes, input)?.saturating_mul(full);
                let local = if (1..=most_items).contains(&items) { [items, 1, 1] } else { [0; 3] };
                Info::words(&local[..(room / WORD).clamp(1, 3) as usize])
            }
            cl::KERNEL_MAX_NUM_SUB_GROUPS => most_items.div_ceil(full).into(),
            cl::KERNEL_COMPILE_NUM_SUB_GROUPS => 0u64.into(),
            cl::KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL => u64::from(required.unwrap_or(0)).into(),
            _ => return Err(question.unknown()),
        };
        self.answer(question, info)
    }

    fn product_of_input(&mut self, bytes: u64, input: Address) -> Result<u64> {
        require!(
            input != 0 && [WORD, 2 * WORD, 3 * WORD].contains(&bytes),
            cl::INVALID_VALUE,
            "`input_value` must be one, two or three `size_t`s, and it has {} bytes",
            if input == 0 { 0 } else { bytes }
        );
        let sizes = self.words("input_value", input, (bytes / WORD) as u32)?;
        Ok(sizes.into_iter().fold(1, u64::saturating_mul))
    }
}
