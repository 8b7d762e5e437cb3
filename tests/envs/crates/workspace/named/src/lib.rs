use proc_macro::TokenStream;

/// Turns its input into a string.
#[proc_macro]
pub fn name_of(input: TokenStream) -> TokenStream {
    format!("{:?}", input.to_string()).parse().unwrap()
}
