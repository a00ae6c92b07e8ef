; Sharpens a folder into another, reports each failure, and returns how many there were.
;
;   gimp -i -b '(load "clfx-folder.scm") (clfx-sharpen-folder "photos" "sharp")' \
;           -b '(gimp-quit 0)'

(define (clfx-sharpen-folder input output)
  (let* ((results (plug-in-clfx-batch RUN-NONINTERACTIVE input output
                                      "unsharp-mask sigma=1.2 amount=0.8"
                                      ""       ; keep each file's format
                                      FALSE))  ; skip what an earlier run has done
         (failed (cadr results))
         (failures (caddr results)))
    (if (> failed 0)
        (gimp-message failures))
    failed))
