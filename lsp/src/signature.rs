//! Signature help.

use lsp_types::{
    Documentation, ParameterInformation, ParameterLabel, SignatureHelp, SignatureHelpParams,
    SignatureInformation,
};

use crate::analysis::Analysis;
use crate::cursor::{Cursor, tokens};
use crate::describe::Signature;
use crate::hover::markdown;
use crate::workspace::Workspace;

pub fn help(workspace: &Workspace<'_>, params: SignatureHelpParams) -> Option<SignatureHelp> {
    let (document, offset) = workspace.target(&params.text_document_position_params)?;
    let (text, tokens) = (document.text.as_str(), tokens(document.text.as_str()));
    let (callee, argument) = Cursor::new(text, &tokens, offset).open_call()?;
    let at_callee = Cursor::new(text, &tokens, tokens[callee].span.end);
    let (analysis, mention) = Analysis::probe_name(workspace, &document, at_callee)?;

    let signatures = analysis.signatures(&mention);
    let fitting = signatures.iter().position(|found| found.parameters.len() > argument as usize);
    (!signatures.is_empty()).then(|| SignatureHelp {
        signatures: signatures.into_iter().map(information).collect(),
        active_signature: Some(fitting.unwrap_or(0) as u32),
        active_parameter: Some(argument),
    })
}

fn information(Signature { label, parameters, remark }: Signature) -> SignatureInformation {
    let units = |offset: u32| label[..offset as usize].encode_utf16().count() as u32;
    let parameters = parameters.iter().map(|span| ParameterInformation {
        label: ParameterLabel::LabelOffsets([units(span.start), units(span.end)]),
        documentation: None,
    });
    SignatureInformation {
        parameters: Some(parameters.collect()),
        documentation: (!remark.is_empty()).then(|| Documentation::MarkupContent(markdown(remark))),
        active_parameter: None,
        label,
    }
}
